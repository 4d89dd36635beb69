"""Progress on standard error, for work that turns out long, and only on a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Step = TypeVar("Step")


def progress(steps: Iterable[Step], label: str) -> Iterable[Step]:
    if sys.stderr is None or not sys.stderr.isatty():
        return steps
    from tqdm import tqdm

    return tqdm(steps, desc=label, delay=1, leave=False)
