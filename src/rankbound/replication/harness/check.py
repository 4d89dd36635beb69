"""Comparing fresh results with the reference tables, and replacing those."""

import itertools
import math
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from scipy.special import stdtrit

from rankbound.arrays import Array
from rankbound.errors import InputError, RankboundError
from rankbound.files import write_text
from rankbound.replication.harness.tables import Curve, Row, Table, as_csv, read_csv, read_rows, table_of
from rankbound.replication.harness.trials import Summary, read_summary

EXACT = 1e-9
FALSE_ALARM = 1e-3  # the chance that a correct run with other random numbers fails, over all comparisons


def check(tables: Mapping[str, str], trials: Mapping[str, int], claims: str, folder: str | Path) -> str:
    """`tables` are paths by figure, and `trials` the fewest behind each. Raises on any difference."""
    folder = Path(folder)
    if not (folder / "claims.csv").exists():
        raise InputError(f"there are no reference tables for the configuration named {folder.name!r}")
    references = {name: read_rows(folder / f"{name}.csv", counted=False) for name in tables}
    needed = {row["figure"]: int(row["trials"]) for row in read_csv(folder / "trials.csv", counted=False)}
    leads = read_csv(folder / "leads.csv", counted=False)
    simulated = sum(row.se > 0 for rows in references.values() for row in rows)
    problems = []
    for name, path in tables.items():
        if trials[name] < needed[name]:  # wide enough errors would let anything pass
            problems.append(f"{name}: {trials[name]} trials are fewer than the reference's {needed[name]}")
            continue
        allowance = -stdtrit(needed[name] - 1, FALSE_ALARM / 2 / max(simulated + len(leads), 1))
        fresh, reference = read_rows(path), references[name]
        found = [*swaps(fresh, reference), *differences(fresh, reference, allowance)]
        found = found or list(
            changed_leads(fresh, reference, [row for row in leads if row["figure"] == name], allowance)
        )
        problems += [f"{name}, {problem}" for problem in found]
    problems += contradictions(read_csv(claims), read_csv(folder / "claims.csv", counted=False))
    if problems:
        raise RankboundError(f"{len(problems)} results differ from {folder}:\n  " + "\n  ".join(problems))
    points = sum(map(len, references.values()))
    return f"All {points:,} points ({simulated:,} simulated) and every verdict agree with {folder}."


def differences(fresh: list[Row], reference: list[Row], allowance: float) -> Iterator[str]:
    """Points that differ by more than rounding, or by more than `allowance` standard errors."""
    found, expected = (
        {(row.panel, row.series, float(f"{row.x:.12g}")): row for row in rows} for rows in (fresh, reference)
    )
    simulated = {row[:2] for row in reference if row.se}
    for key in expected | found:
        place = f"panel {key[0]!r}, series {key[1]!r}, x = {key[2]:g}"
        if key not in found or key not in expected:
            yield f"{place}: {'missing' if key in expected else 'not in the reference'}"
            continue
        new, old = found[key], expected[key]
        limit = EXACT * abs(old.y) + allowance * math.hypot(new.se, old.se) * (key[:2] in simulated)
        if not abs(new.y - old.y) <= limit:
            yield f"{place}: {new.y:.10g}, expected {old.y:.10g} ± {limit:.2g}"


def swaps(fresh: list[Row], reference: list[Row]) -> Iterator[str]:
    """Pairs of series that each match the other's reference a hundred times better than their own.

    Two good schedulers can lie within each other's Monte Carlo error, so `differences` may not tell them apart.
    """
    found = table_of(fresh)
    for panel, series in table_of(reference).items():
        for one, other in itertools.combinations(series, 2):
            curves = [table.get(name) for table in (found.get(panel, {}), series) for name in (one, other)]
            if all(
                curve is not None and len(curve.x) == len(series[one].x) and curve.se.any()
                for curve in curves
            ):
                new, old = np.array([curve.y for curve in curves if curve is not None]).reshape(2, 2, -1)
                if 100 * np.abs(new[::-1] - old).sum() < np.abs(new - old).sum():
                    yield f"panel {panel!r}: series {one!r} and {other!r} are swapped"


def changed_leads(
    fresh: list[Row], reference: list[Row], leads: list[dict[str, str]], allowance: float
) -> Iterator[str]:
    """One series' lead over another along the whole curve. It is paired, so it is sharper than any one point."""
    found, expected = table_of(fresh), table_of(reference)
    for row in leads:
        panel, one, other = row["panel"], row["one"], row["other"]
        weights = _lead_weights(expected[panel][one], expected[panel][other])
        new, old = (weights @ (table[panel][one].y - table[panel][other].y) for table in (found, expected))
        if abs(new - old) > (limit := allowance * math.sqrt(2) * float(row["se"])):
            yield f"panel {panel!r}: series {one!r} leads {other!r} by {new:.2%}, expected {old:.2%} ± {limit:.2%}"


def _lead_weights(one: Curve, other: Curve) -> Array:
    return 2 / (one.y + other.y + 1e-300) / len(one.y)


def _lead_errors(table: Table, summary: Summary) -> Iterator[tuple[str, str, str, str]]:
    for panel in filter(summary.__contains__, table):
        points = summary[panel].points
        measured = [
            name for name, curve in table[panel].items() if curve.se.all() and (name, curve.x[0]) in points
        ]
        for one, other in itertools.combinations(measured, 2):
            weights = _lead_weights(table[panel][one], table[panel][other])
            at = [points.index((name, x)) for name in (one, other) for x in table[panel][name].x]
            vector = np.r_[weights, -weights]
            yield (
                panel,
                one,
                other,
                f"{math.sqrt(vector @ summary[panel].covariance[np.ix_(at, at)] @ vector):.3g}",
            )


def contradictions(fresh: list[dict[str, str]], reference: list[dict[str, str]]) -> Iterator[str]:
    """An inconclusive verdict contradicts none."""
    found = {row["id"]: row["verdict"] for row in fresh}
    for row in reference:
        verdict = found.get(row["id"], "missing")
        if verdict == "missing" or (
            verdict != row["verdict"] and "inconclusive" not in (verdict, row["verdict"])
        ):
            yield f"claim {row['id']}: {verdict}, expected {row['verdict']}"


def update(
    tables: Mapping[str, str],
    summaries: Mapping[str, str],
    trials: Mapping[str, int],
    claims: str,
    folder: str | Path,
) -> None:
    """Write the references, with no more digits than the comparison uses."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, path in tables.items():
        rows = (
            (
                *row[:2],
                f"{row.x:.12g}",
                f"{row.y:.{6 if row.se > 1e-4 * abs(row.y) else 12}g}",
                f"{row.se:.3g}",
            )
            for row in read_rows(path)
        )
        write_text(Path(folder, f"{name}.csv"), as_csv(Row._fields, rows))
    write_text(
        Path(folder, "claims.csv"),
        as_csv(("id", "verdict"), ((row["id"], row["verdict"]) for row in read_csv(claims))),
    )
    write_text(Path(folder, "trials.csv"), as_csv(("figure", "trials"), trials.items()))
    leads = (
        (name, *lead)
        for name, path in summaries.items()
        for lead in _lead_errors(table_of(read_rows(tables[name])), read_summary(path))
    )
    write_text(Path(folder, "leads.csv"), as_csv(("figure", "panel", "one", "other", "se"), leads))
