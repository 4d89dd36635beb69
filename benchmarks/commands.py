"""From a file to a ranking, as whole processes."""

import csv
import io
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.inputs import write_games
from benchmarks.measure import Line, command

RANKBOUND = Path(sys.executable).with_name("rankbound")
DATA = Path(__file__).resolve().parents[2] / "shared/data"


def lines(seed: int, scratch: Path) -> Iterator[Line]:
    for size, rows, target in ((100, 10**6, 2), (20, 10**3, 2)):
        file = write_games(scratch / "games.csv", size, rows, seed)
        ours = command([RANKBOUND, "rank", file, "--method", "ml", "--format", "csv"], 5)
        peer = command([sys.executable, "-m", "evalica", "-i", file, "pairwise", "bradley-terry"], 5)
        apart = np.abs(_log_shares(ours.result, "share") - _log_shares(peer.result, "score")).max()
        yield Line(
            f"file to point ranking, {rows:,} rows",
            ours,
            {"evalica": peer},
            target,
            f"they agree to {apart:.0e}",
        )
    if not DATA.is_dir():
        print(f"skipped the real files: {DATA} is absent", file=sys.stderr)
        return
    # arena-rank pins an older NumPy and JAX, so it gets an environment of its own.
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, scratch / "arena"], check=True)
    arena = scratch / "arena/bin/python"
    subprocess.run(
        [
            "uv",
            "pip",
            "install",
            "--quiet",
            "--no-config",
            "--compile-bytecode",
            "--python",
            arena,
            "arena-rank==0.1.1",
        ],
        check=True,
    )
    script = Path(__file__).with_name("peer_intervals.py")
    for name, file in (
        ("arena", DATA / "arena_human.json"),
        ("football", DATA / "international_results.csv"),
    ):
        peers, failed = {}, []
        for peer, python in (
            ("evalica", sys.executable),
            ("arenakit", sys.executable),
            ("arena-rank", arena),
        ):
            try:
                peers[peer] = command(["timeout", 60, python, script, peer, file])
            except RuntimeError:
                failed.append(f"{peer} fails or takes over a minute")
        yield Line(
            f"file to intervals, {name}", command([RANKBOUND, "rank", file]), peers, 3, ", ".join(failed)
        )


def _log_shares(output: bytes, column: str) -> np.ndarray:
    rows = sorted(csv.DictReader(io.StringIO(output.decode())), key=lambda row: row["item"])
    logs = np.log([float(row[column]) for row in rows])
    return logs - logs.mean()
