"""Both start from the committed results of the full configuration, and alter them."""

import csv

import numpy as np
import pytest

from rankbound.errors import RankboundError
from rankbound.replication.claims.evidence import Results
from rankbound.replication.claims.page import judge_figures
from rankbound.replication.harness import catalogue, check, tables
from rankbound.replication.harness.trials import Panel


@pytest.fixture
def rows(root, config):
    return {
        name: tables.read_rows(root / f"tests/reference/full/{name}.csv", counted=False)
        for name in catalogue.figures(config)
    }


def scaled(rows, series, factor, panel=""):
    return [
        row._replace(y=row.y * factor(row.x)) if row.series == series and row.panel.startswith(panel) else row
        for row in rows
    ]


def swapped(rows, one, other):
    return [row._replace(series={one: other, other: one}.get(row.series, row.series)) for row in rows]


def verdicts(rows, trials=1000):
    """Without covariances, errors are added up, which can only widen the intervals."""
    summaries = {name: {"": Panel([], trials, np.empty(0), np.empty(0))} for name in rows}
    results = Results(
        {name: tables.table_of(table) for name, table in rows.items()}, summaries, 0.99, 30, 1.25
    )
    return {claim.id: claim.verdict for claim in judge_figures(results)}


@pytest.mark.parametrize(
    ("claim", "figure", "alter", "before"),
    [
        ("A-fig1-negligible", "fig1", lambda rows: [row._replace(y=1.0) for row in rows], "refuted"),
        ("A-fig1-order", "fig1", lambda rows: swapped(rows, "BCRB", "Theorem 2"), "holds"),
        ("A-fig1-em-approaches", "fig1", lambda rows: scaled(rows, "BCRB", lambda n: n**0.1), "refuted"),
        ("A-risk-tight", "beyond_risk", lambda rows: scaled(rows, "BCRB", np.sqrt), "refuted"),
        (
            "A-risk-theorem-3",
            "beyond_topology",
            lambda rows: scaled(rows, "star", lambda _: 3, "BCRB"),
            "holds",
        ),
        ("A-rate", "beyond_rate", lambda rows: scaled(rows, "r = 3", np.sqrt), "holds"),
        ("A-fig2-trees", "fig2", lambda rows: swapped(rows, "chain", "star"), "holds"),
        (
            "A-fig4-bcrb-transition",
            "fig4",
            lambda rows: [row._replace(y=1 + 1 / (1 + row.x)) for row in rows],
            "holds",
        ),
        ("A-fig5-theta", "fig5", lambda rows: swapped(rows, "θ = 2", "θ = 10"), "holds"),
        (
            "A-topology-chain-beats-star",
            "beyond_topology",
            lambda rows: swapped(rows, "chain", "star"),
            "refuted",
        ),
        (
            "A-trees-conjecture-31",
            "beyond_trees",
            lambda rows: [row._replace(y=2 - row.x) for row in rows],
            "refuted",
        ),
        ("A-planar", "beyond_planar", lambda rows: swapped(rows, "planar", "non-planar"), "refuted"),
        (
            "B-fig1-heuristic-beats-random",
            "mi_fig1",
            lambda rows: swapped(rows, "heuristic", "random"),
            "holds",
        ),
        (
            "B-fig4-mi-best-beats-random",
            "mi_fig4",
            lambda rows: swapped(rows, "information: best", "random"),
            "holds",
        ),
    ],
)
def test_verdicts_flip_on_altered_results(rows, claim, figure, alter, before):
    assert verdicts(rows)[claim] == before
    assert (
        verdicts(rows | {figure: alter(rows[figure])})[claim]
        == {"holds": "refuted", "refuted": "holds"}[before]
    )


def test_too_few_trials_are_inconclusive_but_exact_claims_stand(rows):
    found = verdicts(rows, trials=5)
    assert found["B-fig1-mi-skills-beats-random"] == found["A-risk-tight"] == "inconclusive"
    assert found["A-fig1-negligible"] == "refuted"


def test_intervals_are_paired():
    table = tables.table_of([tables.Row("p", "one", 1, 1.00, 0.1), tables.Row("p", "two", 1, 1.05, 0.1)])
    for correlation, verdict in ((0.999, "holds"), (0.0, "inconclusive")):
        panel = Panel(
            [("one", 1), ("two", 1)], 100, np.empty(0), 0.01 * np.array([[1, correlation], [correlation, 1]])
        )
        results = Results({"f": table}, {"f": {"p": panel}}, 0.99, 30, 1.25)
        assert results.above_one([results.ratio("f", "p", "two", "one", [1])]) == verdict


def test_van_trees_is_tight_on_the_designs_of_figures_1_to_3(rows):
    found = {row[:3]: row for row in rows["beyond_topology"]}
    risks = [row for row in found.values() if row.panel.startswith("true risk")]
    assert len(risks) == 100
    for risk in risks:
        bound = found[risk.panel.replace("true risk of", "van Trees for"), risk.series, risk.x]
        slack = 4 * (risk.se + bound.se)
        assert (0.85 if "skills" in risk.panel else 0.80) * (risk.y - slack / 2) < bound.y < risk.y + slack


@pytest.fixture
def run_check(tmp_path, root):
    def run(rows, trials=10**6, **changed_verdicts):
        with (root / "tests/reference/full/claims.csv").open() as file:
            claims = [
                (name, changed_verdicts.get(name, verdict)) for name, verdict in list(csv.reader(file))[1:]
            ]
        tables.write_csv(tmp_path / "claims.csv", ("id", "verdict"), claims)
        for name, table in rows.items():
            tables.write_rows(tmp_path / f"{name}.csv", table)
        paths = {name: tmp_path / f"{name}.csv" for name in rows}
        return check.check(
            paths, dict.fromkeys(rows, trials), tmp_path / "claims.csv", root / "tests/reference/full"
        )

    return run


def test_check_allows_monte_carlo_error_and_open_verdicts(rows, run_check):
    rng = np.random.default_rng(0)
    shared = {
        name: rng.normal() for name in rows
    }  # schedulers face the same luck, so their errors go together
    noisy = {
        name: [
            row._replace(y=row.y + 2**0.5 * row.se * (shared[name] if "mi_" in name else rng.normal()))
            for row in table
        ]
        for name, table in rows.items()
    }
    assert "agree" in run_check(noisy, **{"A-risk-tight": "inconclusive"})


@pytest.mark.parametrize(
    ("figure", "alter", "message"),
    [
        (
            "fig1",
            lambda rows: scaled(rows, "BCRB", lambda n: 1.05 if n == 300 else 1),
            "fig1, panel 'k = 100', series 'BCRB', x = 300",
        ),
        ("fig5", lambda rows: scaled(rows, "θ = 2", lambda _: 1 + 1e-8), "fig5"),
        ("fig1", lambda rows: scaled(rows, "EM against shares", lambda _: 1.2), "EM against shares"),
        ("mi_fig4", lambda rows: swapped(rows, "heuristic", "information: skills"), "mi_fig4.*are swapped"),
        ("fig2", lambda rows: rows[1:], "fig2.*missing"),
    ],
)
def test_check_names_what_differs(rows, run_check, figure, alter, message):
    with pytest.raises(RankboundError, match=message):
        run_check(rows | {figure: alter(rows[figure])})


def test_check_fails_on_a_contradicted_verdict(rows, run_check):
    with pytest.raises(RankboundError, match="claim A-risk-tight: holds, expected refuted"):
        run_check(rows, **{"A-risk-tight": "holds"})


def test_check_sees_a_swap_under_other_random_numbers(rows, run_check):
    other_seed = [
        row._replace(y=row.y + row.se)
        for row in swapped(rows["mi_fig3"], "information: ranking", "information: skills")
    ]
    with pytest.raises(RankboundError, match=r"mi_fig3.*information: "):
        run_check({"mi_fig3": other_seed})
    with pytest.raises(RankboundError, match="'heuristic' leads 'information: skills'"):
        run_check({"mi_fig1": scaled(rows["mi_fig1"], "heuristic", lambda _: 0.93)})


def test_wide_errors_do_not_buy_a_pass(rows, run_check):
    with pytest.raises(RankboundError, match="2 trials are fewer"):
        run_check(rows, trials=2)
    with pytest.raises(RankboundError, match="series 'star'"):
        run_check({"fig3": [row._replace(y=1.5 * row.y, se=row.y) for row in rows["fig3"]]})


def test_unmet_premises_and_unanimous_trials_are_inconclusive(rows):
    same = verdicts(
        rows
        | {
            "fig5": [row._replace(y=1.0) for row in rows["fig5"]],
            "beyond_rate": [row for row in rows["beyond_rate"] if row.x <= 1000],
        }
    )
    assert same["A-fig5-theta"] == same["A-rate"] == "inconclusive"
    table = tables.table_of([tables.Row("p", "one", 1, 1.0), tables.Row("p", "two", 1, 0.5)])
    results = Results(
        {"f": table},
        {"f": {"p": Panel([("one", 1), ("two", 1)], 2, np.empty(0), np.zeros((2, 2)))}},
        0.99,
        30,
        1.25,
    )
    assert results.above_one([results.ratio("f", "p", "two", "one", [1])]) == "inconclusive"
