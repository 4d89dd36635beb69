from rankbound.replication.harness.check import check
from rankbound.replication.harness.job import job

with job(snakemake):
    params = snakemake.params
    print(check(params.tables, params.trials, snakemake.input.claims[0], params.reference))
