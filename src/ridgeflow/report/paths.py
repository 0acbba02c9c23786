"""Where a report's files lie. The Snakefile reads this, so it imports nothing heavy."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from ridgeflow.sources import source_digest


@dataclass(frozen=True)
class ReportPaths:
    root: Path
    """The study's folder."""

    @property
    def page(self) -> Path:
        return self.root / "report.html"

    @property
    def page_without_prints(self) -> Path:
        return self.root / "report" / "without_prints.html"

    @property
    def tables(self) -> Path:
        return self.root / "report" / "tables"

    @property
    def figures(self) -> Path:
        return self.root / "report" / "figures"


def report_digest() -> str:
    """Changes with the report's code, its templates and the published figures."""
    package = Path(__file__).parent
    files = [package / "published.csv", *sorted(package.glob("templates/*"))]
    data = hashlib.sha256(b"".join(path.read_bytes() for path in files))
    return source_digest("ridgeflow.report.writing") + data.hexdigest()[:16]
