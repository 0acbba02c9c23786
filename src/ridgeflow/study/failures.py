"""The methods of a study that crashed."""

from collections.abc import Iterator
from contextlib import suppress

from ridgeflow.errors import InputError
from ridgeflow.study.locking import lock
from ridgeflow.study.plan import Plan
from ridgeflow.study.steps.guard import NOTE, first_failure, forget_failure

METHODS_FAILED = 3
"""The workflow's exit status when it has finished, but for some methods."""


def forget_failures(plan: Plan) -> None:
    """Remove the files of the methods that failed, so that this run tries them again."""
    work = plan.layout.work
    if notes := [*work.glob(f"features/*/*{NOTE}"), *work.glob(f"predictions/*/*/*{NOTE}")]:
        with suppress(InputError), lock(plan.layout):  # a study that is running still needs them
            for note in notes:
                forget_failure(note.with_suffix(".npz"))


def failures_text(plan: Plan, with_errors: bool = False) -> str:
    """Names the methods that failed; empty if none did."""
    if not (failures := list(_failures(plan))):
        return ""
    names = ", ".join(dict.fromkeys(method for method, _, _ in failures))
    errors = [f"  {method} on {database}: {error}" for method, database, error in failures if with_errors]
    advice = f"The tracebacks are in {plan.layout.work / 'logs'}, and the same command tries again."
    return "\n".join([f"{names} failed. {advice}", *errors])


def _failures(plan: Plan) -> Iterator[tuple[str, str, str]]:
    for name, database in plan.databases.items():
        for extractor in plan.methods:
            if error := first_failure(plan.features(database, extractor)):
                yield extractor, name, error
                continue
            for classifier, path in plan.predictions(database, extractor).items():
                if error := first_failure([path]):
                    yield f"{extractor}/{classifier}", name, error
