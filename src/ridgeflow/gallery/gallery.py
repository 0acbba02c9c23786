"""`ridgeflow.Gallery`, which `enrol` and `search` use too."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from numbers import Integral
from pathlib import Path

from ridgeflow.arrays import Array
from ridgeflow.classification.streaming import CRASHED, count_files, files_in, in_chunks, results_of
from ridgeflow.errors import InputError, Rejected
from ridgeflow.gallery.jobs import Enrolment, Search
from ridgeflow.gallery.labels import label_images, positions_in
from ridgeflow.gallery.likeness import check_likeness
from ridgeflow.gallery.records import REJECTED, Answer, Candidate, Label, Listed, Outcome, Print, finger_name
from ridgeflow.gallery.resolution import check_batch
from ridgeflow.gallery.store import Store
from ridgeflow.image.geometry import check_dpi

Paths = str | Path | Iterable[str | Path]
"""Images, transactions, or folders of them."""


class Gallery:
    """Enrolled fingers in one file, which the first enrolment makes.

    A search gives candidates for a matcher or an examiner, and is no identification. Threads and processes
    may use a gallery at once, each call sees it as it then is, and there is nothing to close.
    """

    def __init__(self, path: str | Path) -> None:
        self._store = Store(path)
        self.path = self._store.path

    def __repr__(self) -> str:
        return f"Gallery({str(self.path)!r})"

    def enrol(self, image: str | Path | Array, finger: str | int, dpi: float | None = None) -> str:
        """Stores one print, and returns "enrolled", "present" or "updated". A bad image raises `Rejected`."""
        dpi = _checked(dpi)
        path = str(image) if isinstance(image, str | Path) else ""
        enrolment = Enrolment(self._store, dpi, self._store.resolutions(), {})
        [outcome] = self._stored([enrolment.of_image(image, path, Label(finger_name(finger)))])
        if outcome.status == REJECTED:
            raise Rejected(outcome.reason)
        return outcome.status

    def enrol_files(
        self,
        paths: Paths,
        labels: str | Path | None = None,
        dpi: float | None = None,
        *,
        finger: str | None = None,
        prefix: str = "",
        join: bool = False,
        cores: int = 1,
        on_stored: Callable[[list[Outcome]], None] | None = None,
    ) -> list[Outcome]:
        """As `ridgeflow enrol`. `on_stored` is given each few images' outcomes as soon as they are safe."""
        dpi = _checked(dpi, cores=cores)
        resolutions, paths = self._store.resolutions(), _listed(paths)
        count_files(paths)
        files, folders = list(files_in(paths)), [Path(path) for path in paths if Path(path).is_dir()]
        sheet = None if labels is None else Path(labels)
        named = label_images(positions_in(files), folders, sheet, finger, prefix, join)
        if dpi is None:
            check_batch(list(named), resolutions)
        if finger is None and not join:
            check_likeness(named, self._store, dpi, resolutions)
        enrolment = Enrolment(self._store, dpi, resolutions, named)
        crashed = partial(enrolment.rejection, reason=CRASHED)
        outcomes = []
        for results in results_of(enrolment.of_files, crashed, in_chunks(files), cores, len(files)):
            outcomes += (stored := self._stored(results))
            if on_stored:
                on_stored(stored)
        return outcomes

    def search(self, image: str | Path | Array, top: int = 10, dpi: float | None = None) -> list[Candidate]:
        """The `top` fingers most like this print, best first. A bad image raises `Rejected`."""
        dpi = _checked(dpi, top=top)
        self._store.load()
        return Search(self._store, dpi, self._store.resolutions(), top).of_image(image)

    def search_files(
        self, paths: Paths, top: int = 10, dpi: float | None = None, *, cores: int = 1
    ) -> Iterator[Answer]:
        """As `ridgeflow search`: an answer for each image, in order and as it is ready."""
        dpi = _checked(dpi, top=top, cores=cores)
        self._store.load()  # Once, for all the processes.
        search, paths = Search(self._store, dpi, self._store.resolutions(), top), _listed(paths)
        total = count_files(paths)
        if dpi is None:
            check_batch(list(files_in(paths)), search.resolutions)
        crashed = partial(Answer, candidates=[], reason=CRASHED)
        return chain.from_iterable(
            results_of(search.of_files, crashed, in_chunks(files_in(paths)), cores, total)
        )

    def fingers(self) -> dict[str, int]:
        """Each finger's number of prints, in the order of enrolment."""
        return self._store.fingers()

    def prints(self) -> list[Listed]:
        """Each print's finger, the path that it was enrolled from, and its resolution."""
        return self._store.prints()

    def remove(self, *fingers: str | int) -> int:
        """Erases these fingers, and returns the number of their prints. It rewrites the file, once a call."""
        return self._store.remove(fingers)

    def _stored(self, results: Sequence[Print | Outcome]) -> list[Outcome]:
        added = iter(self._store.add([one for one in results if isinstance(one, Print)]))
        return [next(added) if isinstance(one, Print) else one for one in results]


def _checked(dpi: float | None, **counts: int) -> float | None:
    """The resolution as a plain float: SQLite would store one of NumPy's numbers as bytes."""
    for name, count in counts.items():
        if not isinstance(count, Integral) or count < 1:
            raise InputError(f"{name} must be a whole number of at least 1, not {count!r}")
    if dpi is None:
        return None
    check_dpi(dpi)
    return float(dpi)


def _listed(paths: Paths) -> list[str]:
    listed = [os.fspath(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    if not listed:
        raise InputError("no images were given")
    return listed
