"""What the report holds."""

from collections.abc import Iterator
from dataclasses import dataclass

from ridgeflow.report import figures, method_tables, run_tables, survey_tables
from ridgeflow.report.comparisons import COUNTINGS, comparison_tables
from ridgeflow.report.conclusions import Conclusion, conclude
from ridgeflow.report.figures import Chart
from ridgeflow.report.results import Results
from ridgeflow.report.table import Table
from ridgeflow.study.run import Run

Part = Table | Chart
NO_NIST4 = "This study has no NIST-4 results"


@dataclass(frozen=True)
class Contents:
    run: Run
    databases: list[Results]
    conclusions: list[Conclusion]
    overall: dict[str, list[Part]]
    """The parts about the whole run, by section."""
    sections: dict[str, dict[str, list[Part]]]
    """The parts about one database, by its name and then by section."""

    @property
    def parts(self) -> Iterator[Part]:
        for sections in (*self.sections.values(), self.overall):
            for parts in sections.values():
                yield from parts

    @property
    def notes(self) -> list[str]:
        notes = list(self.run.record["notes"])
        if not any(one.entry["nist4_set"] for one in self.databases) and NO_NIST4 not in "".join(notes):
            notes.append(f"{NO_NIST4}: none of its databases is a copy of NIST-4.")
        return notes


def gather(run: Run) -> Contents:
    databases = [Results(run, name) for name in run.databases]
    overall: dict[str, list[Part]] = {
        "ensembles": [*survey_tables.ensemble_tables(databases)],
        "time": [run_tables.step_table(run), figures.time_chart(run.table("timings"))],
    }
    return Contents(
        run, databases, conclude(databases), overall, {one.name: _parts(one) for one in databases}
    )


def _parts(results: Results) -> dict[str, list[Part]]:
    sections: dict[str, list[Part]] = {
        "tables": [*survey_tables.method_tables(results), method_tables.subset_table(results)],
        "detectors": [*run_tables.detector_tables(results)],
        "unanswered": [run_tables.left_out_table(results), run_tables.reason_table(results)],
        "time": [run_tables.time_table(results)],
    }
    if results.best:
        sections |= {
            "intervals": [figures.interval_chart(results), method_tables.ranking_table(results)],
            "tests": [table for counting in COUNTINGS for table in comparison_tables(results, counting)],
            "rejection": [figures.rejection_chart(results), method_tables.trade_off_table(results)],
            "classes": [method_tables.recall_table(results)],
        }
    return {
        name: [part for part in parts if isinstance(part, Chart) or part.rows]
        for name, parts in sections.items()
    }
