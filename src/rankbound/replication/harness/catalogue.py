"""Every simulation and figure of the workflow: its code, its settings, and what it is built from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

IDENTITY_GROUPS = ("moments", "entropy", "matrices")  # identities.run.GROUPS, which is slow to import
_SPLITTING = ("trials", "trials_per_job")  # they decide which jobs there are, not what a trial does


class Experiment(NamedTuple):
    trial: str  # "module:function" in rankbound.replication
    settings: dict[str, Any]
    chunks: list[str]  # "first-stop" for each job
    trials: int
    tuned: bool  # whether it needs the heuristic's parameters


class Figure(NamedTuple):
    table: str
    plot: str
    sections: tuple[str, ...]  # of the configuration
    experiments: tuple[str, ...]


def experiments(config: Mapping[str, Any]) -> dict[str, Experiment]:
    def experiment(trial: str, *sections: Mapping[str, Any], tuned: bool = False) -> Experiment:
        merged = {key: value for section in sections for key, value in section.items()}
        trials, step = merged["trials"], merged["trials_per_job"]
        chunks = [f"{first}-{min(first + step, trials)}" for first in range(0, trials, step)]
        return Experiment(
            f"experiments.{trial}", _unsplit(merged) | {"seed": config["seed"]}, chunks, trials, tuned
        )

    spreads = {key: config["paper_b"][key] for key in ("prior_sd", "noise_sd")}
    return {
        "fig1": experiment("estimation:trial", config["fig1"]),
        "fig2": experiment("graphs:fig2_trial", config["fig2"]),
        "fig3": experiment("graphs:fig3_trial", config["fig3"]),
        "fig4": experiment("graphs:fig4_trial", config["fig4"]),
        "tuning": experiment("schedulers:tuning_trial", config["paper_b"], config["tuning"]),
        "mi": experiment("schedulers:trial", config["paper_b"], config["mi"], tuned=True),
        "risk": experiment("risk:trial", config["risk"]),
        "planar": experiment("open_questions:planar_trial", config["beyond_planar"]),
        **{
            f"field_{name}": experiment("deployed:trial", spreads, field, tuned=True)
            for name, field in config["beyond_scheduling"].items()
        },
    }


def figures(config: Mapping[str, Any]) -> dict[str, Figure]:
    def figure(table: str, plot: str, sections: str, *simulated: str) -> Figure:
        return Figure(f"experiments.{table}", f"plots.{plot}", tuple(sections.split()), simulated)

    fields = [f"field_{name}" for name in config["beyond_scheduling"]]
    return {
        "fig1": figure("estimation:fig1", "paper_a:fig1", "fig1", "fig1"),
        "fig2": figure("graphs:fig2", "paper_a:fig2", "fig2", "fig2"),
        "fig3": figure("graphs:fig3", "paper_a:fig3", "fig3", "fig3"),
        "fig4": figure("plain:means", "paper_a:fig4", "fig4", "fig4"),
        "fig5": figure("formulas:fig5", "paper_a:fig5", "fig5"),
        "figS1": figure("formulas:fig_s1", "paper_a:fig_s1", "figS1"),
        **{
            f"mi_fig{n}": figure(f"schedulers:mi_fig{n}", "paper_b:measure", "paper_b mi", "mi")
            for n in range(1, 6)
        },
        "beyond_risk": figure("risk:beyond_risk", "beyond_a:beyond_risk", "risk", "risk"),
        "beyond_topology": figure("risk:beyond_topology", "beyond_a:beyond_topology", "risk", "risk"),
        "beyond_trees": figure("open_questions:beyond_trees", "beyond_a:beyond_trees", "beyond_trees"),
        "beyond_planar": figure("plain:means", "beyond_a:beyond_planar", "beyond_planar", "planar"),
        "beyond_rate": figure("formulas:beyond_rate", "beyond_a:beyond_rate", "beyond_rate"),
        "beyond_sampling": figure(
            "schedulers:beyond_sampling", "paper_b:beyond_sampling", "paper_b mi", "mi"
        ),
        "beyond_scheduling": figure(
            "deployed:beyond_scheduling", "paper_b:beyond_scheduling", "beyond_scheduling", *fields
        ),
        "beyond_accuracy": figure(
            "deployed:beyond_accuracy", "paper_b:beyond_accuracy", "beyond_scheduling", *fields
        ),
    }


def table_settings(config: Mapping[str, Any], figure: Figure) -> dict[str, Any]:
    merged = {key: value for section in figure.sections for key, value in config[section].items()}
    return _unsplit(merged) | ({"seed": config["seed"]} if figure.experiments else {})


def _unsplit(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _unsplit(value) if isinstance(value, dict) else value
        for key, value in settings.items()
        if key not in _SPLITTING
    }
