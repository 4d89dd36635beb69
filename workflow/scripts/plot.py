from rankbound.replication.harness.job import function, job
from rankbound.replication.plots.panels import render

with job(snakemake):
    render(
        function(snakemake.params.plot), snakemake.input[0], snakemake.output, snakemake.params.configuration
    )
