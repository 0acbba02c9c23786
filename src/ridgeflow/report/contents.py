"""What the report holds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ridgeflow.report import figures, method_tables, run_tables, survey_tables
from ridgeflow.report.comparisons import COUNTINGS, comparison_tables
from ridgeflow.report.conclusions import Conclusion, conclude
from ridgeflow.report.figures import Chart
from ridgeflow.report.own_methods import own_tables
from ridgeflow.report.results import Results
from ridgeflow.report.retrieval.section import RetrievalSection, retrieval_section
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
    retrieval: RetrievalSection | None

    @property
    def parts(self) -> Iterator[Part]:
        for sections in (*self.sections.values(), self.overall):
            for parts in sections.values():
                yield from parts
        if self.retrieval:
            yield from self.retrieval.parts

    @property
    def notes(self) -> list[str]:
        notes = list(self.run.record["notes"])
        if not any(one.is_nist4 for one in self.databases) and NO_NIST4 not in "".join(notes):
            notes.append(f"{NO_NIST4}: none of its databases is a whole copy of NIST-4.")
        return notes

    @property
    def origins(self) -> dict[str, str]:
        """Where each of the user's own extractors and classifiers comes from."""
        extractors = self.run.record["extractors"].values()
        methods = [
            *extractors,
            *(one for extractor in extractors for one in extractor["classifiers"].values()),
        ]
        return {one["name"]: one["origin"] for one in methods if one.get("origin")}


def gather(run: Run, with_retrieval: bool = True) -> Contents:
    databases = [Results(run, name) for name in run.databases]
    overall: dict[str, list[Part]] = {
        "ensembles": [_with_scoring(table, run) for table in survey_tables.ensemble_tables(databases)],
        "time": [run_tables.step_table(run), figures.time_chart(run.table("timings"))],
    }
    sections = {one.name: _parts(one) for one in databases}
    retrieval = retrieval_section(run.folder) if with_retrieval else None
    return Contents(run, databases, conclude(databases), overall, sections, retrieval)


def _parts(results: Results) -> dict[str, list[Part]]:
    sections: dict[str, list[Part]] = {
        "tables": [*survey_tables.method_tables(results), method_tables.subset_table(results)],
    }
    if results.best:
        sections |= {
            "own": [*own_tables(results)],
            "intervals": [figures.interval_chart(results), method_tables.ranking_table(results)],
            "tests": [table for counting in COUNTINGS for table in comparison_tables(results, counting)],
            "rejection": [figures.rejection_chart(results), method_tables.trade_off_table(results)],
            "classes": [method_tables.recall_table(results)],
        }
    sections = {
        name: [_with_scoring(part, results.run) for part in parts] for name, parts in sections.items()
    }
    sections |= {
        "detectors": [*run_tables.detector_tables(results)],
        "unanswered": [run_tables.left_out_table(results), run_tables.reason_table(results)],
        "time": [run_tables.time_table(results)],
    }
    return {
        name: [part for part in parts if isinstance(part, Chart) or part.rows]
        for name, parts in sections.items()
    }


def _with_scoring(part: Part, run: Run) -> Part:
    """A table's CSV has no title, so it names the scoring in a column."""
    return replace(part, data=part.data.assign(scoring=run.scoring.name)) if isinstance(part, Table) else part
