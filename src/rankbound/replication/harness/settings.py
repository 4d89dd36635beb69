"""Checking the workflow's configuration before any job starts."""

import contextlib
import difflib
import functools
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from rankbound.errors import InputError
from rankbound.reading.options import ReadOptions

_MOST_POINTS, _MOST_JOBS = 500, 20_000


def checked(config: Mapping[str, Any], schema_path: str | Path) -> dict[str, Any]:
    """The configuration with its numbers as numbers, or an error that names each key at fault."""
    schema = _schema(schema_path)
    settings = _with_numbers(config, schema)
    if isinstance(settings["data"], dict):  # a merged file can remove an entry only by making it null
        settings["data"] = {name: entry for name, entry in settings["data"].items() if entry is not None}
    errors = jsonschema.Draft202012Validator(schema).iter_errors(settings)
    if problems := sorted(map(_describe, errors)) or list(_conflicts(settings)):
        raise InputError("the configuration is not valid:\n  " + "\n  ".join(problems))
    return dict(settings)


@functools.cache
def _schema(path: str | Path) -> Any:
    return yaml.safe_load(Path(path).read_text(encoding="utf-8"))


def _with_numbers(value: Any, schema: Any) -> Any:
    """YAML reads 1e-6 as text, and `--config` gives all nested values as text."""
    if not isinstance(schema, dict):
        return value
    if isinstance(value, Mapping):
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        return {str(key): _with_numbers(entry, known.get(key, other)) for key, entry in value.items()}
    if isinstance(value, list):
        return [_with_numbers(entry, schema.get("items")) for entry in value]
    if schema.get("type") in ("number", "integer") and not isinstance(value, bool):
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            number = float(value)
            # As text, NaN fails the type check; as a number it would pass every comparison.
            return str(value) if not math.isfinite(number) else int(number) if number % 1 == 0 else number
    return value


def _describe(error: jsonschema.ValidationError) -> str:
    path = [str(part) for part in error.absolute_path]
    if error.validator != "additionalProperties":
        return f"{'.'.join(path)}: {error.message}"
    known = list(error.schema["properties"])
    return "\n  ".join(
        f"{'.'.join([*path, key])}: unknown key; did you mean"
        f" {' or '.join(difflib.get_close_matches(key, known) or known)}?"
        for key in error.instance
        if key not in known
    )


def _conflicts(settings: Mapping[str, Any]) -> Iterator[str]:
    """What a schema cannot say."""
    sizes = {f"beyond_scheduling.{name}": field for name, field in settings["beyond_scheduling"].items()}
    for key, section in {"paper_b": settings["paper_b"], **sizes}.items():
        if section["matches"] % section["every"] or section["matches"] < 4 * section["every"]:
            yield (
                f"{key}.every: must go into {key}.matches ({section['matches']}) exactly, four times or more"
            )
        if section["matches"] > _MOST_POINTS * section["every"]:
            yield f"{key}.every: must leave at most {_MOST_POINTS} points on a curve"
    for key, section in {**settings, **sizes}.items():
        if (
            isinstance(section, dict)
            and isinstance(section.get("trials"), int)
            and section["trials"] > _MOST_JOBS * section["trials_per_job"]
        ):
            yield f"{key}.trials_per_job: must split the trials into at most {_MOST_JOBS:,} jobs"
    if len({field["players"] for field in sizes.values()}) < len(sizes):
        yield "beyond_scheduling: each field needs its own number of players"
    fig4, planar = settings["fig4"], settings["beyond_planar"]
    for size in fig4["sizes"]:
        if max(fig4["multiples"]) * math.log(size) > size:
            yield f"fig4.multiples: {max(fig4['multiples'])} × log(k)/k is above 1 for k = {size}"
    least, most = planar["items"] + 6, int(2.35 * planar["items"])
    if not least <= min(planar["edges"]) <= max(planar["edges"]) <= most:
        yield (
            f"beyond_planar.edges: planar and non-planar graphs on {planar['items']} items need {least} to"
            f" {most}"
        )
    if planar["budget"] < max(planar["edges"]):
        yield "beyond_planar.budget: must give each edge a game"
    for key in ("fig1", "fig2", "fig3", "fig5", "figS1", "risk", "beyond_rate"):
        if settings[key]["budgets"] != sorted(settings[key]["budgets"]):
            yield f"{key}.budgets: must be in rising order"
    if settings["verify"]["thetas"] == [1]:
        yield "verify.thetas: needs a value other than 1"
    for name, entry in settings["data"].items():
        if {"{", "}"} & set(entry["path"].removeprefix("{workflow}")):
            yield f"data.{name}.path: Snakemake cannot take braces in a path; rename the file"
        try:
            ReadOptions.of(entry.get("read", {}))
        except InputError as error:
            yield f"data.{name}.read: {error}"
