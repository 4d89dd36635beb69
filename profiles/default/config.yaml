cores: all
scheduler: greedy # the jobs are alike, so solving for their order costs more than it saves
rerun-incomplete: true
nolock: true # the Snakefile takes a lock that, unlike Snakemake's, ends with a killed run
