"""The methods of a study that crashed, and what must be computed again."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ridgeflow.errors import InputError
from ridgeflow.study.layout import Layout
from ridgeflow.study.locking import lock
from ridgeflow.study.plan import Plan
from ridgeflow.study.reads import READS, outdated
from ridgeflow.study.record import failed_name, read_record
from ridgeflow.study.steps.guard import NOTE, first_failure

METHODS_FAILED = 3
"""The workflow's exit status when it has finished, but for some methods."""


def forget_stale(plan: Plan) -> None:
    """Remove the files of methods that failed, or read data since changed, so that this run makes them."""
    layout = plan.layout
    changed = outdated(_notes(layout, READS))
    if notes := _notes(layout, NOTE) + changed:
        with suppress(InputError), lock(layout):  # a study that is running still needs them
            # Predictions know their features by key alone.
            for extractor in {note.stem for note in changed}:
                for path in layout.work.glob(f"predictions/*/{extractor}/*"):
                    path.unlink()
            for note in notes:
                note.with_suffix(".npz").unlink(missing_ok=True)
                note.unlink(missing_ok=True)


def failures_text(plan: Plan, with_errors: bool = False) -> str:
    """Names the methods that failed; empty if none did."""
    failures = list(_failures(plan))
    errors = [f"  {method} on {database}: {error}" for method, database, error in failures if with_errors]
    return "\n".join([_sentence([method for method, _, _ in failures], plan.layout), *errors])


def recorded_failures_text(layout: Layout) -> str:
    """The same from a finished study's results, which hold whatever code the workflow found."""
    databases = read_record(layout.root)["databases"].values()
    return _sentence([failed_name(failure) for entry in databases for failure in entry["failures"]], layout)


def _notes(layout: Layout, suffix: str) -> list[Path]:
    return [*layout.work.glob(f"features/*/*{suffix}"), *layout.work.glob(f"predictions/*/*/*{suffix}")]


def _sentence(methods: list[str], layout: Layout) -> str:
    advice = f"The tracebacks are in {layout.work / 'logs'}, and the same command tries again."
    return f"{', '.join(dict.fromkeys(methods))} failed. {advice}" if methods else ""


def _failures(plan: Plan) -> Iterator[tuple[str, str, str]]:
    for name, database in plan.databases.items():
        for extractor in plan.methods:
            if error := first_failure(plan.features(database, extractor)):
                yield extractor, name, error
                continue
            for classifier, path in plan.predictions(database, extractor).items():
                if error := first_failure([path]):
                    yield f"{extractor}/{classifier}", name, error
