# Two rules for each figure: `tabulate_fig1` makes its numbers, and `fig1` draws them.
for name, figure in FIGURES.items():

    rule:
        name:
            f"tabulate_{name}"
        input:
            summaries(figure.experiments),
        output:
            table(name),
        log:
            f"logs/tabulate_{name}.log",
        benchmark:
            f"logs/tabulate_{name}.tsv"
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            table=figure.table,
            settings=catalogue.table_settings(SETTINGS, figure),
            code=code(figure.table, "harness.trials"),
        script:
            "../scripts/make_table.py"

    rule:
        name:
            name
        input:
            table(name),
        output:
            f"figures/{name}.pdf",
            f"results/images/{name}.png",
        log:
            f"logs/{name}.log",
        benchmark:
            f"logs/{name}.tsv"
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=500,
            runtime=5,
        params:
            # Left to itself, Snakemake would keep a figure whose table is gone.
            table_exists=lambda wildcards, path=table(name)[0]: Path(path).exists(),
            plot=figure.plot,
            configuration=SETTINGS["name"],
            code=code(figure.plot),
        script:
            "../scripts/plot.py"
