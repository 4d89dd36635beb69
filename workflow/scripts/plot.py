from rankbound.replication.harness.job import function, job

with job(snakemake):
    from rankbound.replication.plots.panels import render

    render(
        function(snakemake.params.plot), snakemake.input[0], snakemake.output, snakemake.params.configuration
    )
