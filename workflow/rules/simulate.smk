for name, experiment in EXPERIMENTS.items():

    rule:
        name:
            f"simulate_{name}"
        input:
            tuning=table("tuning") if experiment.tuned else [],
        output:
            f"results/trials/{name}/{{first}}-{{stop}}.npz",
        log:
            f"logs/simulate_{name}/{{first}}-{{stop}}.log",
        benchmark:
            f"logs/simulate_{name}/{{first}}-{{stop}}.tsv"
        wildcard_constraints:
            first=r"\d+",
            stop=r"\d+",
        priority: 2 if name == "tuning" else 1
        localrule: name in ("fig2", "fig3")  # a millisecond a trial
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1500,
            runtime=120,
        params:
            experiment=name,
            trial=experiment.trial,
            settings=experiment.settings,
            code=code(experiment.trial, "harness.trials"),
        script:
            "../scripts/simulate.py"


rule summarise_trials:
    input:
        lambda wildcards: expand(
            "results/trials/{experiment}/{chunk}.npz",
            experiment=wildcards.experiment,
            chunk=EXPERIMENTS[wildcards.experiment].chunks,
        ),
    output:
        "results/summaries/{experiment}.npz",
    log:
        "logs/summarise_trials/{experiment}.log",
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        code=code("harness.trials"),
    script:
        "../scripts/summarise.py"


rule tune_heuristic:
    """The heuristic's error over a grid of ε, α and β, on seeds of its own. Later rules take the best row."""
    input:
        summaries(["tuning"]),
    output:
        table("tuning"),
    log:
        "logs/tune_heuristic.log",
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=300,
        runtime=5,
    params:
        table="experiments.plain:means",
        settings={},
        code=code("experiments.plain"),
    script:
        "../scripts/make_table.py"
