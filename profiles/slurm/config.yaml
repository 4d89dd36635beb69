# snakemake --profile profiles/slurm; docs/cluster.md shows how to add your account and partition.
executor: slurm
jobs: 200
latency-wait: 60
retries: 1
