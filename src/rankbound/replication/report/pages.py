"""One offline HTML file with everything that a run found, and the gallery of previews."""

import base64
import csv
import platform
from collections import defaultdict
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import jinja2
import yaml
from markdown_it import MarkdownIt
from PIL import Image

from rankbound.answers.formats import cells
from rankbound.errors import InputError
from rankbound.files import replacing, write_text
from rankbound.replication.claims.evidence import VERDICTS, preamble
from rankbound.replication.harness.catalogue import figures
from rankbound.replication.harness.records import read_answer
from rankbound.replication.harness.tables import Row, damaged, read_csv, read_rows

_LIBRARIES = (
    "rankbound",
    "snakemake",
    "numpy",
    "scipy",
    "numba",
    "mpmath",
    "matplotlib",
    "networkx",
    "arviz-stats",
    "polars",
)
_QUESTIONS = {"ranking": "Ranking", "next": "Next pairs", "plan": "Plan"}
_MOST_ROWS = 500  # of a user's table; the CSV file has all


def write_report(
    settings: Mapping[str, Any], template: str, captions: str, errata: str, timings: Iterable[str], path: str
) -> None:
    claims = read_csv("results/claims.csv")
    by_verdict = {verdict: [claim for claim in claims if claim["verdict"] == verdict] for verdict in VERDICTS}
    identities = read_csv("results/verification.csv")
    page = _template(template, autoescape=True).render(
        settings=settings,
        flags="" if settings["name"] == "full" else f" --configfile config/{settings['name']}.yaml",
        preamble=preamble(settings["claims"]["confidence"], settings["claims"]["least_trials"]),
        claims={verdict: group for verdict, group in by_verdict.items() if group},
        tally={"": ["Paper A", "Paper B"]}
        | {
            verdict: [sum(claim["paper"] == paper for claim in group) for paper in "AB"]
            for verdict, group in by_verdict.items()
        },
        figures=[_figure(name, caption, settings, claims) for name, caption in _captions(captions).items()],
        data=[_own_data(name, entry) for name, entry in settings["data"].items()],
        errata=MarkdownIt("js-default").render(("\n" + _text(errata)).replace("\n#", "\n##")),
        verification=f"{sum(row['passed'] == 'True' for row in identities):,} of {len(identities):,} identities pass.",
        versions={
            "package": ["Python", *_LIBRARIES],
            "version": [platform.python_version(), *map(metadata.version, _LIBRARIES)],
        },
        times=_times(timings),
        zip=zip,
    )
    write_text(path, page)


def write_gallery(configuration: str, template: str, captions: str) -> None:
    if configuration != "full":
        raise InputError(f"the gallery shows the full configuration, not {configuration!r}")
    described = _captions(captions)
    Path("figures/previews").mkdir(exist_ok=True)
    for name in described:
        with replacing(f"figures/previews/{name}.png") as scratch:
            _image(f"results/images/{name}.png").convert("RGB").quantize(96, Image.Quantize.FASTOCTREE).save(
                scratch, optimize=True
            )
    write_text("figures/README.md", _template(template, autoescape=False).render(captions=described))


def _figure(
    name: str, caption: Mapping[str, Any], settings: Mapping[str, Any], claims: list[dict[str, str]]
) -> dict[str, Any]:
    rows = [
        (*row[:2], f"{row.x:g}", f"{row.y:.5g}", f"{row.se:.2g}") for row in read_rows(f"results/{name}.csv")
    ]
    used = {section: settings[section] for section in figures(settings)[name].sections}
    return {
        **caption,
        "name": name,
        "image": _embedded(f"results/images/{name}.png"),
        "found": [claim for claim in claims if claim["id"].startswith(tuple(caption["claims"]))],
        "settings": yaml.safe_dump(used, sort_keys=False, default_flow_style=None),
        "table": dict(zip(Row._fields, zip(*rows, strict=True), strict=True)),
    }


def _own_data(name: str, entry: Mapping[str, Any]) -> dict[str, Any]:
    answers = {}
    for question, title in _QUESTIONS.items():
        answer = read_answer(f"results/data/{name}/{question}.json")
        tables = [
            {key: cells(key, values[:_MOST_ROWS]) for key, values in table.items()}
            for table in answer.tables.values()
        ]
        where = f"Tables stop at {_MOST_ROWS} rows; results/data/{name}/{question}.csv is whole."
        cut = any(len(values) > _MOST_ROWS for table in answer.tables.values() for values in table.values())
        answers[title] = {"tables": tables, "words": " ".join([*answer.findings, *answer.notes, where * cut])}
    image = _embedded(f"results/data/{name}/ranking.png")
    return {
        "name": name,
        "note": entry.get("note", ""),
        "read": answer.facts["read"],
        "image": image,
        "answers": answers,
    }


def _times(timings: Iterable[str]) -> dict[str, list[Any]]:
    """From Snakemake's benchmark files, named logs/<rule>.tsv or logs/<rule>/<job>.tsv."""
    seconds = defaultdict(list)
    for path in filter(Path.exists, map(Path, timings)):
        for row in csv.DictReader(_text(path).splitlines(), delimiter="\t"):
            seconds[Path(path.parts[1]).stem].append(float(row["s"]))
    rules = sorted(seconds, key=lambda rule: -sum(seconds[rule]))
    return {
        "rule": rules,
        "jobs": [len(seconds[rule]) for rule in rules],
        "seconds": [f"{sum(seconds[rule]):.1f}" for rule in rules],
    }


def _image(path: str) -> Image.Image:
    try:
        with Image.open(path) as image:
            return image.copy()
    except OSError as error:
        raise damaged(path) from error


def _embedded(path: str) -> str:
    _image(path)
    return base64.b64encode(Path(path).read_bytes()).decode()


def _template(path: str, autoescape: bool) -> jinja2.Template:
    return jinja2.Environment(autoescape=autoescape, trim_blocks=True).from_string(_text(path))


def _captions(path: str) -> dict[str, Any]:
    return yaml.safe_load(_text(path))


def _text(path: str | Path) -> str:
    return Path(path).read_text(encoding="utf-8")
