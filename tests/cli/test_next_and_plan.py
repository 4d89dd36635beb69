from pathlib import Path

import pytest

GAMES = "first,second,wins,losses\nA,B,9,6\nB,C,8,7\nA,C,10,4\n"


def test_next_gives_a_batch_says_how_settled_and_leaves_the_file(cli):
    run = cli("next g.csv --batch 2 --goal best --format json", g=GAMES)
    assert len({(pair["first"], pair["second"]) for pair in run.json["pairs"]}) == 2
    assert run.json["settled"]["leader"] == "A"
    assert 0.5 < run.json["settled"]["p_best"] < 1
    assert "in the wrong order" in cli("next g.csv").out
    assert Path("g.csv").read_text() == GAMES


@pytest.mark.parametrize("games", ["", "winner,loser\n"])
def test_next_starts_from_a_list_of_items(cli, games):
    names = [f"model {number}" for number in range(100)]
    (pair,) = cli("next g.csv --items i.csv --format csv", g=games, i="\n".join(names)).rows
    assert len({pair["first"], pair["second"]} & set(names)) == 2


def test_next_brings_in_newcomers_within_the_allowed_pairs(cli):
    assert "D" in cli("next g.csv --items i.csv --format csv", g=GAMES, i="D\nA\n").rows[0].values()
    assert {
        cli("next g.csv --pairs p.csv --format csv", p="C,A\n").rows[0][side] for side in ("first", "second")
    } == {"A", "C"}
    assert "unknown items 'Z'" in cli("next g.csv --pairs p.csv", p="Z,A\n").err
    assert "'A' and 'a' differ only in case" in cli("next g.csv --items i.csv", i="a\n").err
    assert cli("next g.csv --items i.csv --case merge --format json").json["settled"]["pairs"] == 3


def test_printed_pairs_can_be_filled_in_and_read_back(cli):
    lines = cli("next g.csv --batch 3 --format csv", g="winner,loser\n=x,B\nB,C\n").out.splitlines()
    filled = "\n".join([f"{lines[0]},winner", *(f"{line},{line.split(',')[0]}" for line in lines[1:])])
    assert {row["item"] for row in cli("rank f.csv --method map --format json", f=filled).json["items"]} == {
        "=x",
        "B",
        "C",
    }


def test_plan_for_a_target_in_either_unit(cli):
    plan = cli("plan --items 12 --spread 0.5 --target 0.25 --format json").json
    assert plan["least_comparisons"] <= plan["comparisons"] == sum(row["games"] for row in plan["schedule"])
    assert plan["error"] <= 0.25
    in_elo = cli("plan --items 12 --spread 86.859 --target 43.429 --elo").out
    assert f"fewer than {plan['least_comparisons']} comparisons" in in_elo
    assert "Elo points" in in_elo


def test_plan_for_a_budget_writes_the_schedule(cli):
    run = cli("plan g.csv --budget 1e2 --output schedule.csv", g=GAMES)
    assert all(name in run.out for name in ("round-robin", "star", "chain"))
    header, *rows = Path("schedule.csv").read_text().splitlines()
    assert header == "first,second,games"
    assert sum(int(row.split(",")[2]) for row in rows) == 100


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("plan --items 5", "one of --target and --budget"),
        ("plan g.csv --budget 10 --output g.csv", "never written"),
        ("plan --items 999999 --budget 10", "5,000"),
        ("next g.csv --batch 0", "batch"),
    ],
)
def test_bad_input_exits_with_2(cli, line, message):
    run = cli(line, g=GAMES)
    assert run.code == 2
    assert message in run.err
    assert Path("g.csv").read_text() == GAMES


def test_next_and_rank_agree_on_how_settled_the_lead_is(cli):
    settled, leader = (
        cli("next g.csv --format json", g=GAMES).json["settled"],
        cli("rank g.csv --format json").json["items"][0],
    )
    assert (settled["leader"], settled["p_best"]) == (leader["item"], leader["p_best"])
