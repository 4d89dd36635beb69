from rankbound.replication.harness.job import job
from rankbound.replication.report.pages import write_gallery

with job(snakemake):
    write_gallery(snakemake.params.configuration, snakemake.input.template, snakemake.input.captions)
