"""Snakemake does not notice edits to imported modules, so each rule carries a digest of those that it runs."""

import functools
import hashlib
from importlib import metadata
from pathlib import Path

import grimp

_PACKAGE = Path(__file__).parents[2]
_LIBRARIES = ("numpy", "scipy", "numba", "networkx", "mpmath", "matplotlib")


def fingerprint(*modules: str) -> str:
    """Of these modules of the package, all that they import, and the numerical libraries' versions."""
    graph, names = _graph(), {f"rankbound.{module}" for module in modules}
    names = names.union(*map(graph.find_upstream_modules, names))
    return hashlib.sha256(b"".join([_versions(), *map(_digest, sorted(names))])).hexdigest()[:16]


@functools.cache
def _graph() -> grimp.ImportGraph:
    return grimp.build_graph("rankbound", cache_dir=None, exclude_type_checking_imports=True)


@functools.cache
def _versions() -> bytes:
    return " ".join(map(metadata.version, _LIBRARIES)).encode()


@functools.cache
def _digest(module: str) -> bytes:
    path = _PACKAGE.joinpath(*module.split(".")[1:])
    return hashlib.sha256(
        (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()
    ).digest()
