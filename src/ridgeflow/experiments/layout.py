"""Where the retrieval study keeps its files, in a study's folder."""

from dataclasses import dataclass
from pathlib import Path

from ridgeflow.errors import InputError
from ridgeflow.study.layout import Layout

FORMAT = "ridgeflow-retrieval"


@dataclass(frozen=True)
class RetrievalLayout:
    root: Path

    @property
    def folder(self) -> Path:
        return self.root / "retrieval"

    @property
    def record(self) -> Path:
        """Written last: a folder that has it holds finished results."""
        return self.folder / "run.json"

    @property
    def ranks(self) -> Path:
        return self.folder / "ranks.csv"

    @property
    def page(self) -> Path:
        return self.folder / "report.html"

    @property
    def tables(self) -> Path:
        return self.folder / "tables"

    @property
    def figures(self) -> Path:
        return self.folder / "figures"

    @property
    def work(self) -> Path:
        return Layout(self.root).work / "retrieval"

    def descriptions(self, shard: str) -> Path:
        return self.work / "descriptions" / f"{shard}.npz"

    def outcomes(self, trial: str) -> Path:
        return self.work / "trials" / f"{trial}.json"

    def stamp(self, study: str) -> Path:
        """Says which plan the finished results belong to."""
        return self.work / f"{study}.done"

    def holds_results(self) -> bool:
        return self.record.is_file() and FORMAT.encode() in self.record.read_bytes()

    def check_ours(self) -> None:
        """Refuse to overwrite what no retrieval study made."""
        if self.holds_results() or any(self.work.glob("*.done")):
            return
        for path in (self.record, self.ranks, self.page, self.tables, self.figures):
            if path.exists():
                raise InputError(
                    f"{path} is not from a study and would be overwritten; choose another output"
                )
