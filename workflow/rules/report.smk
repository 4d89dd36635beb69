IMAGES = expand("results/images/{figure}.png", figure=FIGURES)
TIMINGS = [
    *(f"logs/simulate_{name}/{chunk}.tsv" for name, each in EXPERIMENTS.items() for chunk in each.chunks),
    *expand("logs/{stage}{figure}.tsv", stage=["", "tabulate_"], figure=FIGURES),
    *expand("logs/check_identities/{group}.tsv", group=catalogue.IDENTITY_GROUPS),
    *expand("logs/answer_question/{name}-{question}.tsv", name=SETTINGS["data"], question=DATA_KEYS),
]


rule report:
    """Snakemake's own report cannot put the verdicts first, so this one is made from a template."""
    input:
        ALL_TABLES,
        IMAGES,
        table("claims"),
        table("verification"),
        expand("results/data/{name}/{question}.json", name=SETTINGS["data"], question=DATA_KEYS),
        expand("results/data/{name}/ranking.png", name=SETTINGS["data"]),
        template=ROOT / "workflow/report/report.html.jinja",
        captions=ROOT / "workflow/report/figures.yaml",
        errata=ROOT / "docs/errata.md",
    output:
        "results/report.html",
    log:
        "logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        settings=SETTINGS,
        timings=TIMINGS,
        code=code("report.pages"),
    script:
        "../scripts/report.py"


rule gallery:
    """Rewrites figures/README.md and its previews. They are committed, so they are not declared as output."""
    input:
        IMAGES,
        template=ROOT / "workflow/report/gallery.md.jinja",
        captions=ROOT / "workflow/report/figures.yaml",
    log:
        "logs/gallery.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        configuration=SETTINGS["name"],
    script:
        "../scripts/gallery.py"
