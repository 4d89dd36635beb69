from rankbound.replication.harness.check import update
from rankbound.replication.harness.job import job

with job(snakemake):
    update(snakemake.params.tables, snakemake.input.claims[0], snakemake.params.reference)
