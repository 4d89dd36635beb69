from rankbound.replication.harness.job import function, job
from rankbound.replication.harness.tables import read_rows
from rankbound.replication.harness.trials import run_trials

with job(snakemake):
    params, numbers = snakemake.params, range(int(snakemake.wildcards.first), int(snakemake.wildcards.stop))
    tuning = {"tuning": read_rows(snakemake.input.tuning[0])} if snakemake.input.tuning else {}
    run_trials(
        function(params.trial), params.experiment, params.settings | tuning, numbers, snakemake.output[0]
    )
