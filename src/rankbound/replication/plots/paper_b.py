"""The figures of Aftab et al., and those that take their schedulers further."""

from matplotlib.figure import Figure

from rankbound.plotting.theme import GREY
from rankbound.replication.harness.tables import Table
from rankbound.replication.plots.panels import curves, grid, with_legend

_LABELS = {
    "MSE": "mean squared error of the skills",
    "average KL": "average KL divergence (nats)",
    "inversions": "inversions in the ranking",
    "P(best named)": "probability of naming the best player",
    "distance of best": "distance of the best player from the top",
}
_GOAL_LABELS = {"skills": "mean squared error", "ranking": "inversions", "best": "P(best named)"}


def measure(table: Table) -> Figure:
    figure, (axes,) = grid(1, 1, 4.8, 3.9)
    ((panel, series),) = table.items()
    curves(axes, series, "" if panel == "P(best named)" else "y", xlabel="matches", ylabel=_LABELS[panel])
    return with_legend(figure, 2 if len(series) > 3 else 3)


def beyond_sampling(table: Table) -> Figure:
    figure, axes = grid(1, 2, 7, 3)
    for one, (panel, series) in zip(axes, table.items(), strict=True):
        curves(one, series, "", xlabel="matches", ylabel="restarts so far" if panel == "restarts" else panel)
        one.set_ylim(bottom=0)
    return with_legend(figure)


def beyond_scheduling(table: Table) -> Figure:
    figure, axes = grid(-(-len(table) // 3), 3, 7.2, 2.2 * len(table) / 3 + 0.7)
    for one, (panel, series) in zip(axes, table.items(), strict=False):
        curves(one, series, "", title=panel)
        one.axline((0, 0), slope=1, color=GREY, label="random")
        one.set(xlim=(0, None), ylim=(0, None))
    figure.supylabel("comparisons needed for the same accuracy", fontsize=9)
    axes[-2].set_xlabel("comparisons under random pairing")
    return with_legend(figure)


def beyond_accuracy(table: Table) -> Figure:
    figure, axes = grid(len(table) // 3, 3, 7.2, 2.2 * len(table) / 3 + 0.7)
    for one, (panel, series) in zip(axes, table.items(), strict=True):
        goal = panel.split(",")[0]
        curves(
            one,
            series,
            "" if goal == "best" else "y",
            title=panel,
            xlabel="comparisons",
            ylabel=_GOAL_LABELS[goal],
        )
    return with_legend(figure)
