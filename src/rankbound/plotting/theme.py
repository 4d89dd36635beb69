"""The theme, and saving that gives the same bytes everywhere."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from rankbound.errors import InputError
from rankbound.files import replacing

# Okabe and Ito's colour-blind safe palette.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
BLACK, GREY = "#000000", "#777777"

_UNDATED: dict[str, dict[str, Any]] = {".pdf": {"CreationDate": None}, ".png": {}, ".svg": {"Date": None}}
_THEME = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#E8E8E8",
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "figure.constrained_layout.use": True,
    "pdf.fonttype": 42,
    "svg.hashsalt": "rankbound",
}


@contextlib.contextmanager
def themed() -> Iterator[None]:
    """Draw and save inside this. It starts from Matplotlib's defaults, whatever a user's matplotlibrc says."""
    with matplotlib.style.context(["default", _THEME]):
        yield


def require_format(path: str | Path) -> str:
    if (suffix := Path(path).suffix.lower()) not in _UNDATED:
        raise InputError(f"cannot draw {path}: the name must end in {', '.join(_UNDATED)}")
    return suffix


def save(figure: Figure, path: str | Path) -> None:
    suffix, image = require_format(path), io.BytesIO()
    figure.savefig(image, format=suffix[1:], metadata=_UNDATED[suffix], dpi=130)
    with replacing(path) as scratch:
        scratch.write_bytes(image.getvalue())
