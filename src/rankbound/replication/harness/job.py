"""What every workflow job does around its work."""

import contextlib
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from rankbound.errors import RankboundError


@contextlib.contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Keep to the granted threads, and put any failure both in the job's log and on the screen."""
    os.environ["POLARS_MAX_THREADS"] = str(snakemake.threads)  # Snakemake sets the like for BLAS and OpenMP
    os.environ |= {"LC_ALL": "C", "MPLBACKEND": "agg"}  # Matplotlib can fail on import over a user's own
    try:
        with open(snakemake.log[0], "w", encoding="utf-8") as log, contextlib.redirect_stderr(log):
            yield
    except Exception as error:
        message = f"error: {error}" if isinstance(error, RankboundError | OSError) else traceback.format_exc()
        with contextlib.suppress(OSError), open(snakemake.log[0], "a", encoding="utf-8") as log:
            print(message, file=log)
        sys.exit(message)


def function(name: str) -> Callable[..., Any]:
    """From "module:function" within `rankbound.replication`."""
    module, attribute = name.split(":")
    return getattr(import_module(f"rankbound.replication.{module}"), attribute)
