"""Ranking from pairwise comparisons: estimates, lower bounds on their error, and what to compare next."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rankbound import bounds as bounds
    from rankbound.data.comparisons import Comparisons as Comparisons
    from rankbound.data.comparisons import read_comparisons as read_comparisons
    from rankbound.data.design import Design as Design
    from rankbound.errors import ConvergenceError as ConvergenceError
    from rankbound.errors import InputError as InputError
    from rankbound.models.priors import GammaPrior as GammaPrior

# Names load on first use, so that `rankbound --help` and each workflow job import only what they need.
_HOMES = {
    "Comparisons": "data.comparisons",
    "ConvergenceError": "errors",
    "Design": "data.design",
    "GammaPrior": "models.priors",
    "InputError": "errors",
    "read_comparisons": "data.comparisons",
}
__all__ = ["bounds", *_HOMES]  # noqa: PLE0604


def __getattr__(name: str) -> Any:
    if name == "bounds":
        return import_module("rankbound.bounds")
    if name not in _HOMES:
        raise AttributeError(f"module 'rankbound' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"rankbound.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
