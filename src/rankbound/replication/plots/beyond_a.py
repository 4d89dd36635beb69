"""What Alsan et al. do not show."""

from matplotlib.figure import Figure

from rankbound.replication.harness.tables import Curve, Table
from rankbound.replication.plots.panels import COMPARISONS, curves, grid, relative, with_legend

_QUANTITIES = (
    "true risk of skills",
    "van Trees for skills",
    "Theorem 2",
    "true risk of shares",
    "van Trees for shares",
    "BCRB",
)


def beyond_risk(table: Table) -> Figure:
    figure, axes = grid(1, 3, 7.6, 3.5)
    for one, (panel, series) in zip(axes, table.items(), strict=True):
        curves(one, series, title=panel, xlabel=COMPARISONS)
    axes[0].set_ylabel("squared $L^2$ error")
    return with_legend(figure, 4)


def beyond_topology(table: Table) -> Figure:
    sizes = list(dict.fromkeys(panel.split(", ")[1] for panel in table))
    figure, axes = grid(2 * len(sizes), 3, 7.4, 4 * len(sizes) + 0.5, sharex=True)
    for one, panel in zip(
        axes, (f"{quantity}, {size}" for size in sizes for quantity in _QUANTITIES), strict=True
    ):
        curves(one, relative(table[panel], table[panel]["complete"]), "x", title=panel)
    for one in axes[-3:]:
        one.set_xlabel(COMPARISONS)
    figure.supylabel("relative to the complete graph", fontsize=9)
    return with_legend(figure)


def beyond_trees(table: Table) -> Figure:
    figure, axes = grid(1, len(table), 3.5 * len(table), 3.3)
    for one, (panel, series) in zip(axes, table.items(), strict=True):
        trees = {name: Curve(x, y / y[0], se) for name, (x, y, se) in series.items() if name != "complete"}
        curves(
            one,
            trees,
            "",
            title=panel,
            xlabel="trees by total path length",
            ylabel="BCRB relative to the star",
        )
        one.set_xticks([0, 1], ["star", "chain"])
        for line in one.lines:
            line.set(markevery=1, markersize=2.5, linewidth=0.5)
    return with_legend(figure, 7)


def beyond_planar(table: Table) -> Figure:
    figure, axes = grid(1, 2, 7, 3)
    for one, (panel, series) in zip(axes, table.items(), strict=True):
        curves(one, series, "", xlabel="edges", ylabel=panel)
        one.ticklabel_format(axis="y", scilimits=(0, 0), useMathText=True)
    return with_legend(figure)


def beyond_rate(table: Table) -> Figure:
    figure, (axes,) = grid(1, 1, 4.8, 3.6)
    curves(
        axes,
        table["Theorem 2"],
        xlabel=COMPARISONS,
        ylabel=r"bound of Theorem 2 on $\mathrm{E}\,\|\lambda-\hat\lambda\|_r^r$",
    )
    return with_legend(figure)
