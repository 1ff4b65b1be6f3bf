"""Erases a patient from the data folder, and from every copy that was set aside in it."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import clean_name
from bedside_app.records.database import Database, open_if_whole
from bedside_app.records.disk import files_in, remove, require_closed
from bedside_app.records.drafts import sweep_for_erasing
from bedside_app.records.folder import DataFolder
from bedside_app.records.locks import alone_in
from bedside_app.records.upkeep.tombstones import Tombstone, add_tombstones, read_tombstones
from bedside_app.records.upkeep.traces import Traces, compact, find_traces

_UNCOMPACTED = (
    "The records file could not be rewritten afterwards, because the disk is too full or another "
    "window is reading it, so its unused space may still hold scraps of what was erased. Free some "
    "space, and erase the same ID again."
)


@dataclass(frozen=True)
class Erased:
    sessions: int
    notes: list[str]  # to be shown: what else went, and anything that is left to do


@dataclass(frozen=True)
class Erasure:
    """All that must go, in the records themselves and in the copies set aside."""

    current: Traces
    set_aside: list[Traces]
    unreadable: list[Path]

    @property
    def every(self) -> list[Traces]:
        return [self.current, *self.set_aside]

    def side_effects(self) -> list[str]:
        found = []
        if others := self.current.others_reports:
            found.append(
                f"An ID was corrected to or from theirs, so other patients' reports may show them "
                f"({len(others)}). Those go too, and are issued afresh when next opened."
            )
        if strays := self.current.strays:
            found.append(
                f"Reports of sessions that are no longer in the records ({len(strays)}) may show "
                "them, and go too."
            )
        found += [
            f"The damaged records that a restore set aside in {path} cannot be searched, so they "
            "go whole."
            for path in self.unreadable
        ]
        folder = self.current.database.folder
        copies = set(folder.root.glob("*.sqlite*")) - set(folder.database_files)
        found += [
            f"{path} is a copy that Bedside did not make, and is not touched. Delete it yourself."
            for path in sorted(copies)
        ]
        return found

    def require_closed(self) -> None:
        reports = (path for each in self.every for path in (*each.reports, *each.strays))
        require_closed([*reports, *self.unreadable])

    def carry_out(self) -> list[str]:
        """The records themselves go last, so that a second try still knows whom to look for."""
        folder, notes = self.current.database.folder, self.side_effects()
        sweep_for_erasing(folder, [*self.current.patients, *self.current.sessions])
        for path in self.unreadable:
            remove(path)
        for traces in reversed(self.every):
            traces.remove()
        compacted = [compact(traces.database) for traces in self.every]
        return notes if all(compacted) else [*notes, _UNCOMPACTED]


@contextmanager
def erasure(
    database: Database, patients: Collection[str], sessions: Collection[str] = ()
) -> Iterator[Erasure]:
    current, set_aside, unreadable = find_traces(database, patients, sessions), [], []
    with ExitStack() as copies:
        for path in sorted(database.folder.replaced.glob("*")):
            if copy := open_if_whole(DataFolder(path)):
                copies.enter_context(copy)
                set_aside.append(find_traces(copy, patients, [*current.sessions, *sessions]))
            elif path.is_dir():
                unreadable.append(path)
        yield Erasure(current, set_aside, unreadable)


def erase_question(database: Database, patient: str) -> str:
    with erasure(database, [patient := clean_name(patient)]) as found:
        _require_known(found, patient)
        question = (
            f"Erase patient {patient} for good, with all their sessions "
            f"({len(found.current.sessions)}) and reports?"
        )
        return " ".join([question, *found.side_effects()])


def erase_patient(database: Database, patient: str) -> Erased:
    """Removes every trace of a patient from the data folder."""
    patient, folder = clean_name(patient), database.folder
    if not folder.root.exists():
        raise _unknown(patient, folder.root)
    try:
        with alone_in(folder, "erase"), erasure(database, [patient]) as found:
            _require_known(found, patient)
            found.require_closed()
            # A session that is now filed under another ID is another patient's.
            others = {session for (session,) in database.rows("SELECT id FROM sessions")}
            others -= set(found.current.sessions)
            gone = {session for traces in found.every for session in traces.sessions} - others
            add_tombstones(folder, [Tombstone.of(patient, gone)])
            return Erased(len(found.current.sessions), found.carry_out())
    except OSError as error:
        raise BedsideError(
            f"The patient is not erased yet. Cannot change {error.filename}: {error.strerror}."
        ) from None


def _require_known(found: Erasure, patient: str) -> None:
    """An ID that only ever was a slip, or whose erasing is unfinished, has no sessions."""
    folder = found.current.database.folder
    unfinished = any(each.database.folder.uncompacted.exists() for each in found.every)
    if unfinished and any(each.names(patient) for each in read_tombstones(folder)):
        return
    if any(each.sessions or each.named for each in found.every):
        return
    # Damaged records may hold a patient who is nowhere else. A mistyped ID must not cost them.
    files = (file for path in found.unreadable for file in files_in(path))
    if not any(patient.encode() in file.read_bytes() for file in files):
        raise _unknown(patient, folder.root)


def _unknown(patient: str, root: Path) -> BedsideError:
    return BedsideError(f"There is no patient {patient!r} in {root}.")
