# micromamba create -f envs/ridgeflow.yaml (or: conda env create -f envs/ridgeflow.yaml)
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
  - tqdm
  - pip:
      # This checkout, with Snakemake and its other dependencies from PyPI.
      - --editable ..
