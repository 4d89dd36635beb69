rule check_identities:
    output:
        table("identities_{group}"),
    log:
        "logs/check_identities/{group}.log",
    benchmark:
        "logs/check_identities/{group}.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=30,
    params:
        settings=SETTINGS["verify"],
        code=code("identities.run", "harness.tables"),
    script:
        "../scripts/check_identities.py"


rule collect_identities:
    input:
        [table(f"identities_{group}") for group in catalogue.IDENTITY_GROUPS],
    output:
        table("verification"),
    log:
        "logs/collect_identities.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=300,
        runtime=5,
    params:
        code=code("harness.verification"),
    script:
        "../scripts/collect_identities.py"


rule verify:
    """Fails if any identity does. It is apart from the table, since Snakemake deletes a failed job's output."""
    input:
        table("verification"),
    output:
        "results/verification.passed",
    log:
        "logs/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=300,
        runtime=5,
    params:
        code=code("harness.verification"),
    script:
        "../scripts/verify.py"
