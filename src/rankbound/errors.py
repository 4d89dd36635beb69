"""The errors that rankbound raises on purpose, and the checks of plain arguments that raise them."""

import math
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any


class RankboundError(Exception):
    """An error whose message is written for the user."""


class InputError(RankboundError, ValueError):
    """The input is malformed, too large, or asks for something that does not exist."""


class ConvergenceError(RankboundError, RuntimeError):
    """An iteration or a sampler did not reach its accuracy."""


def whole_number(name: str, value: Any, least: int = 0, most: int = 10**15) -> int:
    """`value` as an int; 1e4 counts as whole."""
    if not (isinstance(value, Real) and least <= float(value) <= most and value % 1 == 0):
        raise InputError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}")
    return int(value)  # type: ignore[call-overload]


def positive_number(name: str, value: Any) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise InputError(f"{name} must be a finite number above 0, not {value!r}")
    return float(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {name} {value!r}: choose from {', '.join(choices)}")
    return value


def listing(names: Iterable[Any], most: int = 25) -> str:
    """Names for a message, cut short where there are many."""
    shown = [repr(name) for name in names]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest
