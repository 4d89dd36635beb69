"""How many comparisons?"""

from typing import Any

from rankbound.answers.formats import Answer
from rankbound.models.outcomes import elo_unit, win_probability
from rankbound.planning.plan import Plan, schedule_columns


def describe_plan(plan: Plan, pilot: bool, probit: bool, with_schedule: bool) -> Answer:
    elo = elo_unit(probit)
    error, more = plan.error.value, " more" * pilot
    errors = {"planned": plan.error, **plan.alternatives}
    tables: dict[str, dict[str, list[Any]]] = {
        "errors": {
            "schedule": list(errors),
            "comparisons": [plan.comparisons] * len(errors),
            "error": [each.value for each in errors.values()],
            "error_se": [each.se for each in errors.values()],
            "elo": [elo * each.value for each in errors.values()],
        }
    }
    if with_schedule:
        tables["schedule"] = schedule_columns(plan)
    findings = []
    if plan.comparisons == 0:
        findings.append("The target is met already. It is in log-skills, unless --elo is given.")
    elif plan.least_comparisons is not None:
        findings += [
            (
                f"With fewer than {plan.least_comparisons:,}{more} comparisons, no method reaches the target"
                " on any schedule fixed in advance (van Trees' bound)."
            ),
            f"The planned schedule reaches it with {plan.comparisons:,}{more} (by simulation).",
        ]
    else:
        findings.append(
            f"With {plan.comparisons:,}{more} comparisons, no method gets below {plan.least_error:.3g} on any"
            " schedule fixed in advance (van Trees' bound)."
        )
    findings += [
        (
            f"The error is the root mean square for one item's log-skill. At {error:.3g}, a 95% interval is"
            f" about ±{1.96 * error * elo:.0f} Elo points, and two equal items typically look like a"
            f" {win_probability(probit, 2**0.5 * error):.0%} match-up."
        ),
        (f"The plan assumes a prior of shape {plan.shape:.3g}."),
    ]
    facts = {
        "comparisons": plan.comparisons,
        "error": error,
        "error_se": plan.error.se,
        "least_error": plan.least_error,
        "least_comparisons": plan.least_comparisons,
        "shape": plan.shape,
    }
    return Answer(tables, facts, findings, [])
