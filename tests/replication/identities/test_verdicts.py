import csv
import io
import re
import subprocess
import sys
from pathlib import Path

import pytest

from rankbound.replication.identities.checks import Check
from rankbound.replication.identities.verdicts import judge

ERRATA = Path(__file__).resolve().parents[3] / "docs" / "errata.md"


@pytest.fixture(scope="module")
def rows(verified):
    text = io.StringIO()
    csv.writer(text).writerows([Check._fields, *verified])
    return list(csv.DictReader(io.StringIO(text.getvalue())))


def verdicts(rows):
    return {name: verdict for name, _, verdict, _ in judge(rows)}


def altered(rows, start, change):
    assert any(row["identity"].startswith(start) for row in rows)
    return [row | change(row) if row["identity"].startswith(start) else row for row in rows]


def agree(row):
    return {"left": row["right"], "error": "0"}


def exceed(row):
    return {"left": str(abs(float(row["right"])) * 2 + 1), "error": "0.5"}


def test_every_statement_is_decided_once(rows):
    entries = judge(rows)
    assert len({name for name, *_ in entries}) == len(entries)
    for name, _, verdict, evidence in entries:
        assert re.fullmatch("A-[a-z0-9-]+", name)
        assert verdict in ("holds", "misprint", "loose", "refuted"), evidence
        assert evidence.startswith("Holds if")


@pytest.mark.parametrize(
    ("name", "start", "change", "before", "after"),
    [
        ("A-t3", "T3: (28) as printed", agree, "misprint", "holds"),
        ("A-t2", "T2: (27) as printed", exceed, "holds", "misprint"),
        ("A-f-concave", "f is concave", exceed, "holds", "refuted"),
        ("A-prior-variance", "Equal a/b²", agree, "refuted", "holds"),
        ("A-corollary-1-l2", "Corollary 1: (21) as printed ≠", agree, "loose", "holds"),
        ("A-corollary-1-l2", "Corollary 1: (21) as printed ≤", exceed, "loose", "refuted"),
        ("A-t3", "T3: closed form", lambda _: {"passed": "False"}, "misprint", "inconclusive"),
        ("A-t3", "T3: closed form", exceed, "misprint", "inconclusive"),
        ("A-t3", "T3: closed form", lambda _: {"identity": "gone"}, "misprint", "inconclusive"),
        ("A-t3", "T3: (28) as printed", lambda _: {"error": "nan"}, "misprint", "inconclusive"),
        ("A-t2", "T2: (27) as printed", lambda _: {"left": "nan"}, "holds", "inconclusive"),
        ("A-t2", "T2: (27) as printed", lambda _: {"left": "7"}, "holds", "inconclusive"),
    ],
)
def test_a_verdict_follows_the_numbers(rows, name, start, change, before, after):
    assert verdicts(rows)[name] == before
    assert verdicts(altered(rows, start, change))[name] == after


def test_no_verdict_is_fixed(rows):
    assert set(verdicts([]).values()) == {"inconclusive"}
    faults = [row | agree(row) if float(row["error"]) > float(row["tolerance"]) else row for row in rows]
    assert set(verdicts(faults).values()) == {"holds"}
    assert "holds" not in verdicts(altered(rows, "", exceed)).values()


def test_the_errata_list_exactly_what_does_not_hold(rows):
    table = "\n".join(
        line for line in ERRATA.read_text(encoding="utf-8").splitlines() if line.startswith("|")
    )
    faulty = {name for name, verdict in verdicts(rows).items() if verdict != "holds"}
    assert set(re.findall("`(A-[a-z0-9-]+)`", table)) == faulty


def test_judging_imports_nothing_heavy():
    code = "import sys, rankbound.replication.identities.verdicts; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "scipy", "mpmath"} & set(loaded.split())
