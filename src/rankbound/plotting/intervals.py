"""A ranking as a chart of intervals."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from rankbound.plotting.theme import BLUE, save, themed

MOST_ITEMS = 60
_LONGEST_NAME = 60


def plot_ranking(columns: Mapping[str, Sequence[Any]], path: str | Path, level: float | None) -> None:
    """The strongest items of a ranking's table, on the Elo scale if it has one."""
    title = f"Posterior mean and {100 * level:g}% interval" if level else "Point estimate"
    scale, total = "elo" if "elo" in columns else "log_skill", len(columns["item"])
    shown = {name: values[:MOST_ITEMS] for name, values in columns.items()}
    names = [" ".join(str(name).split()) for name in shown["item"]]
    names = [name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…" for name in names]
    with themed(), warnings.catch_warnings():
        warnings.simplefilter(
            "once"
        )  # a letter that the font lacks is reported once, not for each drawing pass
        figure = Figure(figsize=(4.6 + 0.07 * max(map(len, names)), 1 + 0.19 * len(names)))
        axes, places = figure.subplots(), range(len(names))
        if f"{scale}_low" in shown:
            axes.hlines(places, shown[f"{scale}_low"], shown[f"{scale}_high"], color=BLUE)
        axes.plot(shown[scale], places, "o", color=BLUE)
        axes.set_yticks(places, names, parse_math=False)
        axes.set(ylim=(len(names) - 0.4, -0.6), xlabel="Elo" if scale == "elo" else "log-skill (centred)")
        axes.set_title(
            title + (f"; top {MOST_ITEMS} of {total:,}" if total > MOST_ITEMS else ""), parse_math=False
        )
        save(figure, path)
