from rankbound.replication.harness.job import job
from rankbound.replication.harness.trials import summarise, write_summary

with job(snakemake):
    write_summary(snakemake.output[0], summarise(snakemake.input))
