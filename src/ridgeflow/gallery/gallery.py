"""`ridgeflow.Gallery`, which `enrol` and `search` use too."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from ridgeflow.classification.streaming import CRASHED, count_files, files_in, in_chunks, results_of
from ridgeflow.errors import InputError, Rejected
from ridgeflow.gallery.jobs import Enrolment, Search
from ridgeflow.gallery.labels import label_images, positions_in
from ridgeflow.gallery.likeness import check_likeness
from ridgeflow.gallery.records import REJECTED, Answer, Candidate, Label, Listed, Outcome, Print, finger_name
from ridgeflow.gallery.resolution import check_batch
from ridgeflow.gallery.store import Store
from ridgeflow.image.arguments import checked_count, checked_path, path_of, wrong
from ridgeflow.image.geometry import optional_dpi
from ridgeflow.image.reading import ImageLike

Paths = str | Path | Iterable[str | Path]
"""Images, transactions, or folders of them."""


class Gallery:
    """Enrolled fingers in one file, which the first enrolment makes.

    A search gives candidates for a matcher or an examiner, and is no identification. Threads and processes
    may use a gallery at once, each call sees it as it then is, and there is nothing to close.
    """

    def __init__(self, path: str | Path) -> None:
        self._store = Store(checked_path("a gallery", path))
        self.path = self._store.path

    def __repr__(self) -> str:
        return f"Gallery({str(self.path)!r})"

    def enrol(self, image: ImageLike, finger: str | int, dpi: float | None = None) -> str:
        """Stores one print, and returns "enrolled", "present" or "updated". A bad image raises `Rejected`."""
        enrolment = Enrolment(self._store, optional_dpi(dpi), self._store.resolutions(), {})
        label = Label(finger_name(finger))
        [outcome] = self._stored([enrolment.of_image(image, path_of(image) or "", label)])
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
        dpi, cores = optional_dpi(dpi), checked_count("cores", cores)
        sheet = None if labels is None else Path(checked_path("labels", labels))
        if not isinstance(prefix, str):
            raise wrong("prefix", "text", prefix)
        resolutions = self._store.resolutions()
        files, folders = _files_and_folders(paths)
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

    def search(self, image: ImageLike, top: int = 10, dpi: float | None = None) -> list[Candidate]:
        """The `top` fingers most like this print, best first. A bad image raises `Rejected`."""
        dpi, top = optional_dpi(dpi), checked_count("top", top)
        return Search(self._store, dpi, self._store.load() if dpi is None else [], top).of_image(image)

    def search_files(
        self, paths: Paths, top: int = 10, dpi: float | None = None, *, cores: int = 1
    ) -> Iterator[Answer]:
        """As `ridgeflow search`: an answer for each image, in order and as it is ready."""
        dpi, top, cores = optional_dpi(dpi), checked_count("top", top), checked_count("cores", cores)
        search = Search(self._store, dpi, self._store.load(), top)  # Loaded once, for all the processes.
        files, _ = _files_and_folders(paths)
        if dpi is None:
            check_batch(files, search.resolutions)
        crashed = partial(Answer, candidates=[], reason=CRASHED)
        return chain.from_iterable(results_of(search.of_files, crashed, in_chunks(files), cores, len(files)))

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


def _files_and_folders(paths: Paths) -> tuple[list[str], list[Path]]:
    """All the files in these paths, and those of the paths that are folders."""
    several = paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    if not (given := [checked_path("each image or folder", path) for path in several]):
        raise InputError("no images were given")
    count_files(given, files := list(files_in(given)))
    return files, [Path(path) for path in given if Path(path).is_dir()]
