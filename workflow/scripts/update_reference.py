from rankbound.replication.harness.check import update
from rankbound.replication.harness.job import job

with job(snakemake):
    params = snakemake.params
    update(params.tables, params.summaries, params.trials, snakemake.input.claims[0], params.reference)
