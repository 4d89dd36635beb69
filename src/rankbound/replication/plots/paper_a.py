"""The figures of Alsan et al."""

import functools

from matplotlib.figure import Figure

from rankbound.plotting.theme import GREY
from rankbound.replication.harness.tables import Table
from rankbound.replication.plots.panels import COMPARISONS, curves, grid, relative, with_legend


def fig1(table: Table) -> Figure:
    figure, (axes,) = grid(1, 1, 4.8, 3.9)
    ((panel, series),) = table.items()
    curves(
        axes,
        series,
        title=f"EM and the lower bounds, {panel}",
        xlabel=COMPARISONS,
        ylabel="squared $L^2$ error",
    )
    return with_legend(figure, 2)


def _by_graph(label: str, table: Table) -> Figure:
    """The curves nearly coincide, so each panel has their ratios beside it."""
    figure, axes = grid(len(table), 2, 7, 2.6 * len(table) + 0.3, width_ratios=(3, 2))
    for left, right, (panel, series) in zip(axes[::2], axes[1::2], table.items(), strict=True):
        curves(left, series, title=panel, xlabel=COMPARISONS, ylabel=label)
        curves(
            right,
            relative(series, series["complete"]),
            "x",
            title=panel,
            xlabel=COMPARISONS,
            ylabel="relative to complete",
        )
    return with_legend(figure)


fig2 = functools.partial(_by_graph, "bound of Theorem 2")
fig3 = functools.partial(_by_graph, "BCRB")


def fig4(table: Table) -> Figure:
    figure, axes = grid(1, 2, 7, 3.2)
    for one, (panel, series) in zip(axes, table.items(), strict=True):
        curves(
            one, series, "y", title=panel, xlabel=r"edge probability $\div\ (\log k)/k$", ylabel="lower bound"
        )
        one.axvline(1, color=GREY, linestyle=":", label="threshold of connectedness")
    return with_legend(figure)


def fig5(table: Table) -> Figure:
    figure, (left, right) = grid(1, 2, 7, 3.2, width_ratios=(3, 2))
    series = table["Theorem 4"]
    name, base = next(iter(series.items()))
    curves(left, series, xlabel=COMPARISONS, ylabel="bound of Theorem 4")
    curves(right, relative(series, base), "x", xlabel=COMPARISONS, ylabel=f"relative to {name}")
    return with_legend(figure)


def fig_s1(table: Table) -> Figure:
    figure, axes = grid(1, 3, 7.2, 3)
    for one, (panel, series) in zip(axes, table.items(), strict=True):
        curves(one, series, title=panel, xlabel=COMPARISONS)
    axes[0].set_ylabel("HCRB")
    return with_legend(figure)
