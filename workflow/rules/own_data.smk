rule answer_question:
    input:
        data_file,
    output:
        table="results/data/{name}/{question}.csv",
        record="results/data/{name}/{question}.json",
    log:
        "logs/answer_question/{name}-{question}.log",
    benchmark:
        "logs/answer_question/{name}-{question}.tsv"
    wildcard_constraints:
        name=DATA_NAME,
        question="|".join(DATA_KEYS),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        settings=data_settings,
        version=data_version,
        code=code("own_data"),
    script:
        "../scripts/answer_question.py"


rule plot_ranking:
    input:
        "results/data/{name}/ranking.json",
    output:
        multiext("results/data/{name}/ranking", ".pdf", ".png"),
    log:
        "logs/plot_ranking/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        code=fingerprint("plotting.intervals", "replication.harness.records"),
    script:
        "../scripts/plot_ranking.py"
