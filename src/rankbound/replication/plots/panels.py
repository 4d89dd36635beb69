"""What the figures have in common: a style for each series, bands, and one legend outside the axes."""

from collections.abc import Mapping
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from rankbound.plotting.theme import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, save, themed
from rankbound.replication.harness.tables import Curve, read_rows, table_of

COMPARISONS = "comparisons $n$"
_STYLES = {
    "true risk": (BLACK, "o", "-"),
    "EM against skills": (RED, "s", "-"),
    "EM against shares": (ORANGE, "D", "-"),
    "van Trees": (GREEN, "x", "--"),
    "BCRB": (BLUE, "^", "--"),
    "Theorem 2": (SKY, "v", "--"),
    "Theorem 4": (PURPLE, "<", "--"),
    "scale floor": (GREY, "", ":"),
    "complete": (BLACK, "o", "-"),
    "cycle": (SKY, "D", "--"),
    "chain": (BLUE, "s", ":"),
    "random tree": (GREEN, "^", "-."),
    "star": (RED, "*", "-"),
    "planar": (ORANGE, "s", "-"),
    "non-planar": (BLUE, "o", "-"),
    "random": (GREY, "o", "-"),
    "heuristic": (ORANGE, "s", "-"),
    "information: skills": (BLUE, "^", "-"),
    "information: ranking": (GREEN, "D", "-"),
    "information: best": (PURPLE, "v", "-"),
    "rb.Scheduler": (RED, "*", "-"),
}
_MARKERS = "os^Dv<>"


def render(draw: Any, table_path: str, paths: list[str], configuration: str) -> None:
    with themed():
        figure = draw(table_of(read_rows(table_path)))
        if configuration != "full":
            figure.suptitle(f"{configuration} configuration", x=0.995, ha="right", color=GREY, fontsize=7)
        for path in paths:
            save(figure, path)
            figure.set_layout_engine("none")  # laid out once


def grid(rows: int, columns: int, width: float, height: float, **sharing: Any) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width, height))
    return figure, list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)


def curves(axes: Axes, series: Mapping[str, Curve], log: str = "xy", **labels: Any) -> None:
    """Lines with bands of two standard errors. Series that are values of a parameter run dark to light."""
    for place, (name, (x, y, se)) in enumerate(series.items()):
        shade = matplotlib.colormaps["viridis"](0.85 * place / max(len(series) - 1, 1))
        colour, marker, line = _STYLES.get(name, (shade, _MARKERS[place % len(_MARKERS)], "-"))
        (drawn,) = axes.plot(
            x, y, color=colour, marker=marker, linestyle=line, label=name, markevery=1 + len(x) // 16
        )
        if name == "true risk":  # others lie almost on it
            drawn.set(markersize=9, markerfacecolor="none", linewidth=2.4, zorder=1.9)
        if se.any():
            low = np.maximum(y - 2 * se, y / 10) if "y" in log else y - 2 * se
            axes.fill_between(x, low, y + 2 * se, color=colour, alpha=0.22, linewidth=0)
    axes.set(**{f"{axis}scale": "log" for axis in log}, **labels)
    axes.xaxis.set_minor_formatter(NullFormatter())
    low, high = axes.get_ylim()
    if "y" in log and low > 1e-4 and high < 60 * low:  # too few powers of ten to read by
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())


def relative(series: Mapping[str, Curve], base: Curve) -> dict[str, Curve]:
    return {name: Curve(x, y / base.y, se / base.y) for name, (x, y, se) in series.items()}


def with_legend(figure: Figure, columns: int = 5) -> Figure:
    handles = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=columns)
    return figure
