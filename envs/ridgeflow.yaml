# The libraries of the workflow. ridgeflow itself comes from the checkout; see docs/study.md.
name: ridgeflow
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - charset-normalizer
  - jinja2
  - jsonschema
  - matplotlib-base
  - numba
  - numpy>=2.2
  - openpyxl
  - pandas
  - pillow
  - pip
  - platformdirs
  - pyyaml
  - scikit-image
  - scikit-learn
  - scipy
  - tabulate
  - threadpoolctl
  - pip:
      - snakemake[reports]>=9
      - wsq
