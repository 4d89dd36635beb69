"""Numba kernels that load on first use and share a safe cache.

`numba.njit(cache=True)` alone falls short in three ways. It writes beside the source, so into the install.
It notices a change in a kernel's own file but not in the files of the kernels that it calls. And two
processes that compile different signatures at once can overwrite each other's entry.
"""

import contextlib
import functools
import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets loops vectorise; infinities and NaN keep their meaning.
_REORDER = {"reassoc", "contract", "nsz"}
_interpret_up_to: ContextVar[float] = ContextVar("interpret_up_to", default=0)


def kernel(function: Function) -> Function:
    """Compile `function` when it is first called."""
    return cast(Function, _Kernel(function))


def inline(function: Function) -> Function:
    """A small kernel that is merged into the loops that call it."""
    return cast(Function, _Kernel(function, forceinline=True))


@contextlib.contextmanager
def interpreting(size: float) -> Iterator[None]:
    """Run kernels as plain Python on arrays of up to `size` entries, which is sooner than numba loads."""
    token = _interpret_up_to.set(size)
    try:
        yield
    finally:
        _interpret_up_to.reset(token)


class _Kernel:
    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self.options = options

    def __call__(self, *arguments: Any) -> Any:
        limit = _interpret_up_to.get()
        if limit == float("inf"):
            return self.function(*arguments)
        if limit and _largest(arguments) <= limit:
            with interpreting(float("inf")):
                return self.function(*arguments)
        return self.dispatcher(*arguments)

    @property
    def _numba_type_(self) -> Any:
        """How numba types this object when another kernel calls it."""
        return sys.modules["numba"].typeof(self.dispatcher)

    @functools.cached_property
    def dispatcher(self) -> Any:
        import numba
        from filelock import FileLock

        jit = functools.partial(
            numba.njit,
            nogil=True,
            no_cfunc_wrapper=True,
            error_model="numpy",
            fastmath=_REORDER,
            **self.options,
        )
        folder = self._cache_folder()
        if folder is None:
            return jit(self.function)
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher = jit(self.function, cache=True)
        finally:
            numba.config.CACHE_DIR = usual
        dispatcher.compile = FileLock(folder / f"{self.function.__name__}.lock")(dispatcher.compile)
        return dispatcher

    @functools.cached_property
    def sources(self) -> frozenset[bytes]:
        """The files of this kernel and of all that it calls, and the constants that numba freezes into them."""
        code = self.function.__code__
        spaces = [self.function.__globals__]
        spaces += [vars(used) for used in map(spaces[0].get, code.co_names) if isinstance(used, ModuleType)]
        named = [(name, space.get(name)) for space in spaces for name in code.co_names]
        constants = [f"{name}={used}".encode() for name, used in named if isinstance(used, int | float)]
        inner = (used.sources for _, used in named if isinstance(used, _Kernel) and used is not self)
        return frozenset([*constants, *map(_file_digest, (code.co_filename, __file__))]).union(*inner)

    def _cache_folder(self) -> Path | None:
        """A writable folder named after the sources, or None where there is none."""
        from platformdirs import user_cache_path

        digest = hashlib.sha256(b"".join(sorted(self.sources)))
        root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("rankbound"))
        folder = root / digest.hexdigest()[:16]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            return None
        return folder


@functools.cache
def _file_digest(path: str) -> bytes:
    return hashlib.sha256(Path(path).read_bytes()).digest()


def _largest(value: Any) -> int:
    if isinstance(value, tuple):
        return max(map(_largest, value), default=0)
    return getattr(value, "size", 0)
