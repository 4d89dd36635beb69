"""All verdicts, as a table and as a page."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from rankbound.files import write_text
from rankbound.replication.claims import bounds, graphs, schedulers
from rankbound.replication.claims.evidence import VERDICTS, Claim, Results, preamble
from rankbound.replication.harness.tables import read_csv, read_rows, table_of, write_csv
from rankbound.replication.harness.trials import read_summary
from rankbound.replication.identities.verdicts import judge


def judge_figures(results: Results) -> list[Claim]:
    return [*bounds.claims(results), *graphs.claims(results), *schedulers.claims(results)]


def write_claims(
    tables: Mapping[str, str],
    summaries: Mapping[str, str],
    verification: str,
    settings: Mapping[str, Any],
    path: str,
    page: str,
) -> None:
    """`tables` and `summaries` are paths by figure."""
    results = Results(
        {figure: table_of(read_rows(file)) for figure, file in tables.items()},
        {figure: read_summary(file) for figure, file in summaries.items()},
        **settings,
    )
    analytic = [Claim(name, "A", *rest) for name, *rest in judge(read_csv(verification))]
    claims = sorted(judge_figures(results) + analytic, key=lambda claim: claim.paper)
    write_csv(path, Claim._fields, claims)
    write_text(page, _markdown(claims, results))


def _markdown(claims: list[Claim], results: Results) -> str:
    counts = Counter(claim.verdict for claim in claims)
    lines = [
        "# Verdicts",
        preamble(results.confidence, results.least_trials),
    ]
    for verdict in filter(counts.get, VERDICTS):
        lines.append(f"## {verdict.capitalize()} ({counts[verdict]})")
        lines += [f"- `{c.id}` **{c.claim}** {c.evidence}" for c in claims if c.verdict == verdict]
    return "\n\n".join(lines) + "\n"
