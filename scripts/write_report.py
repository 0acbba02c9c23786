"""Write the report of the finished study."""

import sys

from ridgeflow.report.writing import write_report
from ridgeflow.study.run import load_run

sys.stderr = open(snakemake.log[0], "w")

write_report(load_run(snakemake.params.folder), snakemake.params.has_retrieval)
