from rankbound.replication.harness.job import job
from rankbound.replication.report.pages import write_report

with job(snakemake):
    files, params = snakemake.input, snakemake.params
    write_report(
        params.settings, files.template, files.captions, files.errata, params.timings, snakemake.output[0]
    )
