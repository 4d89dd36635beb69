"""Running trials in chunks, and summarising them.

Each trial has its own random stream, and the summary takes them one at a time in order. So results do not
depend on how the trials are split among jobs, and memory does not grow with their number.
"""

import json
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rankbound.arrays import Array
from rankbound.files import replacing
from rankbound.replication.harness.tables import Row, damaged
from rankbound.seeds import stream

Settings = Mapping[str, Any]
Outcome = dict[tuple[str, str, float], float]  # one trial's value for each panel, series and x


class Panel(NamedTuple):
    """Means over trials, and the covariance of those means, from which any paired interval follows."""

    points: list[tuple[str, float]]  # series and x
    trials: int
    mean: Array
    covariance: Array


Summary = dict[str, Panel]


def run_trials(
    trial: Callable[[Settings, np.random.Generator], Outcome],
    name: str,
    settings: Settings,
    numbers: range,
    path: str | Path,
) -> None:
    values = []
    for number in numbers:
        outcome = trial(settings, stream(settings["seed"], name, number))
        values.append(np.fromiter(outcome.values(), float))
    _save(path, list(outcome), values=np.array(values))


def summarise(chunks: Iterable[str | Path]) -> Summary:
    count = 0
    for chunk in chunks:
        keys, arrays = _load(chunk)
        if count == 0:
            columns = {
                panel: [place for place, key in enumerate(keys) if key[0] == panel] for panel, _, _ in keys
            }
            mean, sums = (
                np.zeros(len(keys)),
                {panel: np.zeros((len(at), len(at))) for panel, at in columns.items()},
            )
        for values in arrays["values"]:  # Welford's update
            count += 1
            change = values - mean
            mean += change / count
            for panel, at in columns.items():
                sums[panel] += np.outer(change[at], change[at] * (1 - 1 / count))
    return {
        panel: Panel(
            [(keys[place][1], keys[place][2]) for place in at],
            count,
            mean[at],
            sums[panel] / (count * (count - 1)),
        )
        for panel, at in columns.items()
    }


def write_summary(path: str | Path, summary: Summary) -> None:
    labels = [(name, panel.points, panel.trials) for name, panel in summary.items()]
    _save(path, labels, **{str(place): np.vstack(panel[2:]) for place, panel in enumerate(summary.values())})


def read_summary(path: str | Path) -> Summary:
    labels, arrays = _load(path)
    return {
        name: Panel([tuple(point) for point in points], trials, arrays[str(place)][0], arrays[str(place)][1:])
        for place, (name, points, trials) in enumerate(labels)
    }


def rows_of(summary: Summary) -> list[Row]:
    return [
        Row(name, series, x, y, se)
        for name, panel in summary.items()
        for (series, x), y, se in zip(
            panel.points, panel.mean, np.sqrt(panel.covariance.diagonal()), strict=True
        )
    ]


def _save(path: str | Path, labels: Any, **arrays: Any) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, labels=np.frombuffer(json.dumps(labels).encode(), np.uint8), **arrays)


def _load(path: str | Path) -> tuple[Any, dict[str, Array]]:
    try:
        with Path(path).open("rb") as file, np.load(file) as archive:
            return json.loads(archive["labels"].tobytes()), dict(archive)
    except (zipfile.BadZipFile, EOFError, KeyError, ValueError) as error:
        raise damaged(path) from error
