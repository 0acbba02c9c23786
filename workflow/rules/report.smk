# The report: one page, and its tables and figures as files. `snakemake --report` bundles them.

from ridgeflow.report.paths import ReportPaths, report_digest

REPORT = ReportPaths(LAYOUT.root)


report: "../report/workflow.rst"


rule write_report:
    input:
        rules.summarise.output,
        RETRIEVAL_RESULTS,
    output:
        report(str(REPORT.report_page), caption="../report/page.rst", category="Report"),
        report(
            directory(str(REPORT.tables)),
            patterns=["{name}.csv", "{name}.tex"],
            caption="../report/tables.rst",
            category="Tables",
        ),
        report(
            directory(str(REPORT.figures)),
            patterns=["{name}.svg"],
            caption="../report/figures.rst",
            category="Figures",
        ),
        REPORT.mistakes_page,  # not marked as a report: Snakemake's is passed on too
    log:
        LAYOUT.log("report"),
    threads: 1
    resources:
        **requests(lambda wildcards: costs.reporting(PLAN)),
    params:
        folder=str(LAYOUT.root),
        code=report_digest(),
        has_retrieval=bool(RETRIEVAL_RESULTS),
    message:
        "write the report"
    script:
        "../../scripts/write_report.py"


rule report:
    input:
        rules.summary.input,
        RETRIEVAL_RESULTS,
        REPORT.report_page,
