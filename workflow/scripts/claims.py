from rankbound.replication.claims.page import write_claims
from rankbound.replication.harness.job import job

with job(snakemake):
    params, output = snakemake.params, snakemake.output
    write_claims(
        params.tables, params.summaries, "results/verification.csv", params.settings, output[0], output.page
    )
