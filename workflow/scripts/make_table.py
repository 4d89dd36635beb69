from rankbound.replication.harness.job import function, job
from rankbound.replication.harness.tables import write_rows
from rankbound.replication.harness.trials import read_summary

with job(snakemake):
    rows = function(snakemake.params.table)(snakemake.params.settings, *map(read_summary, snakemake.input))
    write_rows(snakemake.output[0], rows)
