name: rankbound
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      # conda-forge has no Snakemake. constraints.txt holds the same pins as pyproject.toml.
      - --constraint constraints.txt
      - snakemake
      - --editable .[test]
