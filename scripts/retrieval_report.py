"""Write the retrieval study's own page."""

import sys

from ridgeflow.report.retrieval.page import write_retrieval_report

sys.stderr = open(snakemake.log[0], "w")

write_retrieval_report(snakemake.params.folder)
