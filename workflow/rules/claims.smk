TABLES = {name: table(name)[0] for name in FIGURES}
ALL_TABLES = [table(name) for name in FIGURES]
SUMMARIES = {name: summaries(figure.experiments)[0] for name, figure in FIGURES.items() if figure.experiments}
TRIALS = {
    name: min([EXPERIMENTS[each].trials for each in figure.experiments], default=2)
    for name, figure in FIGURES.items()
}
# Paper B's figures compare schedulers in pairs, where a swap can hide within each curve's own error.
COMPARED = {name: path for name, path in SUMMARIES.items() if name.startswith("mi_")}
REFERENCE = str(ROOT / "tests/reference" / SETTINGS["name"])


rule claims:
    input:
        ALL_TABLES,
        table("verification"),
        sorted(set(SUMMARIES.values())),
    output:
        table("claims"),
        page="results/claims.md",
    log:
        "logs/claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        tables=TABLES,
        summaries=SUMMARIES,
        settings=SETTINGS["claims"],
        code=code("claims.page"),
    script:
        "../scripts/claims.py"


rule check:
    """Compares this run with the reference tables. It has no output, so it runs whenever it is asked for."""
    input:
        ALL_TABLES,
        "results/verification.passed",
        claims=table("claims"),
    log:
        "logs/check.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        tables=TABLES,
        trials=TRIALS,
        reference=REFERENCE,
    script:
        "../scripts/check.py"


rule update_reference:
    """Makes this run the reference, in the current directory. No other rule depends on it."""
    input:
        ALL_TABLES,
        set(COMPARED.values()),
        "results/verification.passed",
        claims=table("claims"),
    log:
        "logs/update_reference.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        tables=TABLES,
        summaries=COMPARED,
        trials=TRIALS,
        reference=f"tests/reference/{SETTINGS['name']}",
    script:
        "../scripts/update_reference.py"
