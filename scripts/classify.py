"""Make the missing predictions for one database and extractor."""

import sys

from ridgeflow.study.steps.predictions import predict_database
from ridgeflow.study.storage import still_needed

sys.stderr = open(snakemake.log[0], "w")

inputs, pairing = snakemake.input, snakemake.params.pairing
outputs = still_needed(snakemake.output, pairing.classifiers.values())
predict_database(inputs.folds, inputs.features, pairing.extractor, outputs, snakemake.params.seed)
