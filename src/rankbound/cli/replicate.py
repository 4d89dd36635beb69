"""`rankbound replicate`."""

import subprocess
import sys
from pathlib import Path

import click


def workflow_root() -> Path:
    """Inside the package in a wheel; the checkout's root in an editable install."""
    package = Path(__file__).resolve().parents[1]
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[TARGET]... [SNAKEMAKE OPTIONS]")
def replicate(arguments: tuple[str, ...]) -> None:
    """Run the replication workflow in the current directory.

    All arguments go to Snakemake. A path under config/ or profiles/ that is not here means the packaged one.
    """
    root = workflow_root()

    def resolved(argument: str) -> str:
        option, equals, path = argument.rpartition("=")
        packaged = (
            path.startswith(("config/", "profiles/")) and not Path(path).exists() and (root / path).exists()
        )
        return f"{option}{equals}{root / path}" if packaged else argument

    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        str(root / "Snakefile"),
        *map(resolved, arguments),
    ]
    sys.exit(subprocess.call(command))
