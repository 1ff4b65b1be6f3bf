"""Erases a patient from the data folder, and from every copy that was set aside in it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import clean_name
from bedside_app.domain.wording import count
from bedside_app.records.database import Database, open_if_whole
from bedside_app.records.disk import files_in, remove, require_closed
from bedside_app.records.drafts import sweep_for_erasing
from bedside_app.records.folder import DataFolder
from bedside_app.records.locks import exclusive_use
from bedside_app.records.people import Person, moves_by_session
from bedside_app.records.upkeep.questions import short_list
from bedside_app.records.upkeep.tombstones import (
    Tombstone,
    add_tombstones,
    match_tombstones,
    read_tombstones,
    shares_session,
)
from bedside_app.records.upkeep.traces import Traces, compact, find_traces, logged_ids

_UNCOMPACTED = (
    "The records file could not be rewritten afterwards, because the disk is too full or another "
    "window is reading it, so its unused space may still hold scraps of what was erased. Free some "
    "space, and erase the same ID again."
)


@dataclass(frozen=True)
class Erased:
    sessions: int
    notes: list[str]  # to be shown: what else went, and anything that is left to do


@contextmanager
def set_aside_copies(folder: DataFolder) -> Iterator[tuple[list[Database], list[Path]]]:
    """The records in `replaced/`, each in its own version, and the folders that are damaged."""
    copies, damaged = [], []
    with ExitStack() as opened:
        for path in sorted(folder.replaced.glob("*")):
            if copy := open_if_whole(DataFolder(path), upgrade=False):
                copies.append(opened.enter_context(copy))
            elif path.is_dir():
                damaged.append(path)
        yield copies, damaged


class Erasure:
    """All that must go with some people, in the records themselves and in the copies set aside."""

    def __init__(
        self,
        database: Database,
        set_aside: tuple[list[Database], list[Path]],
        people: Sequence[Person],
        staying: Sequence[Person],
        ids: Collection[str] = (),
    ) -> None:
        """Erases `people`, who may come from any copy, and any further patient `ids`.

        Of the sessions in `database`, only those of `staying` remain.
        """
        self._folder = database.folder
        copies, self._damaged = set_aside
        self._surviving = moves_by_session(staying)
        self._people = list(people)
        self._people_by_copy = {copy: copy.people() for copy in copies}
        while found := self._found_in_copies():
            self._people += found
        gone = moves_by_session([*database.people(), *self._people]).keys() - self._surviving.keys()

        self.ids = {*ids, *(each.patient for each in self._people)}
        self.ids.update(*(logged_ids(each, gone) for each in (database, *copies)))
        self.ids -= {each.patient for each in staying}
        self.current = find_traces(database, self.ids, gone)
        self.all_traces = [self.current]
        for copy, everyone in self._people_by_copy.items():
            # Someone else's session that was misfiled there goes too, since it holds their ID.
            theirs = moves_by_session(each for each in everyone if self._includes(each))
            self.all_traces.append(find_traces(copy, self.ids, gone | theirs.keys()))

    def _includes(self, person: Person) -> bool:
        return any(
            (each.key, each.sessions) == (person.key, person.sessions) for each in self._people
        )

    def _found_in_copies(self) -> list[Person]:
        """People in the copies who are linked to those found so far, and must go with them."""
        tombstones = [Tombstone.for_person(each) for each in self._people]
        return [
            match.person
            for everyone in self._people_by_copy.values()
            for match in match_tombstones(everyone, tombstones, self._surviving)
            if match.finding != "misfiled" and not self._includes(match.person)
        ]

    def side_effects(self) -> list[str]:
        """Sentences about what else goes, and about what is left for the user to do."""
        found = []
        copied = {session for traces in self.all_traces for session in traces.sessions}
        if others := copied - set(self.current.sessions):
            names = (each.patient for each in self._people if others & each.sessions.keys())
            found.append(
                f"This includes {count(len(others), 'more session')} in {self._folder.replaced}, "
                f"filed there as {short_list(names)}."
            )
        if reports := self.current.others_reports:
            found.append(
                f"An ID was corrected to or from theirs, so other patients' reports may show them "
                f"({len(reports)}). Those go too, and are issued afresh when next opened."
            )
        if strays := self.current.strays:
            found.append(
                f"Reports of sessions that are no longer in the records ({len(strays)}) may show "
                "them, and go too."
            )
        found += [
            f"The damaged records set aside in {path} cannot be searched, so they go whole."
            for path in self._damaged
        ]
        found += self._perhaps_the_same(copied)
        by_hand = set(self._folder.root.glob("*.sqlite*")) - set(self._folder.database_files)
        found += [
            f"{path} is a copy that Bedside did not make, and is not touched. Delete it yourself."
            for path in sorted(by_hand)
        ]
        return found

    def _perhaps_the_same(self, going: set[str]) -> Iterator[str]:
        """Warnings about people in the copies who are kept, but may be the same person."""
        erased = moves_by_session(self._people)
        for copy, everyone in self._people_by_copy.items():
            for person in (each for each in everyone if each.sessions.keys() - going):
                is_only_there = self._surviving.keys().isdisjoint(person.sessions)
                if shares_session(person, erased):
                    yield (
                        f"{copy.folder.root} files them together with somebody who stays, as "
                        f"{person.patient}. If that is the same person, erase their other ID too."
                    )
                elif person.patient in self.ids and is_only_there:
                    yield (
                        f"{copy.folder.root} holds another patient {person.patient}, whom nothing "
                        "links to this one. To erase them too, erase the same ID again."
                    )

    def carry_out(self) -> list[str]:
        """Erases, and returns the notes to show.

        The records themselves go last, so that a second try still knows whom to look for.
        """
        notes = self.side_effects()
        reports = (path for each in self.all_traces for path in (*each.reports, *each.strays))
        require_closed([*reports, *self._damaged])
        # Somebody who loses only a former ID, in the copies, is not erased and gets no tombstone.
        gone = (each for each in self._people if not shares_session(each, self._surviving))
        add_tombstones(self._folder, [Tombstone.for_person(each, self._surviving) for each in gone])
        sweep_for_erasing(self._folder, [*self.ids, *self.current.sessions])
        for path in self._damaged:
            remove(path)
        for traces in reversed(self.all_traces):
            traces.remove()
        compacted = [compact(traces.database) for traces in self.all_traces]
        return notes if all(compacted) else [*notes, _UNCOMPACTED]


def erase_question(database: Database, patient: str, *, key: str | None = None) -> str:
    with _erasure_of(database, patient, key) as erasure:
        sessions = count(len(erasure.current.sessions), "session")
        question = f"Erase patient {clean_name(patient)} for good, with {sessions} and all reports?"
        return " ".join([question, *erasure.side_effects()])


def erase_patient(database: Database, patient: str, *, key: str | None = None) -> Erased:
    """Removes every trace of a patient from the data folder.

    A simulated person of the same ID goes too, unless `key` names just one of the two.
    """
    folder = database.folder
    if not folder.root.exists():
        raise _no_such_patient(patient, folder)
    try:
        with exclusive_use(folder, "erase"), _erasure_of(database, patient, key) as erasure:
            return Erased(len(erasure.current.sessions), erasure.carry_out())
    except OSError as error:
        raise BedsideError(
            f"The patient is not erased yet. Cannot change {error.filename}: {error.strerror}."
        ) from None


@contextmanager
def _erasure_of(database: Database, patient: str, key: str | None) -> Iterator[Erasure]:
    patient, folder = clean_name(patient), database.folder
    with set_aside_copies(folder) as (copies, damaged):
        everyone = database.people()
        here = [p for p in everyone if p.patient == patient and key in (None, p.key)]
        if key and not here:
            raise _no_such_patient(patient, folder)
        people = here or [p for copy in copies for p in copy.people() if p.patient == patient]
        staying = [each for each in everyone if each not in here]
        erasure = Erasure(database, (copies, damaged), people, staying, ids=[patient])
        if not (people or _has_left_traces(patient, erasure.all_traces, damaged)):
            raise _no_such_patient(patient, folder)
        yield erasure


def _has_left_traces(patient: str, all_traces: Sequence[Traces], damaged: Sequence[Path]) -> bool:
    """For an ID with no sessions: one that was mistyped and corrected, or only partly erased."""
    tombstones = read_tombstones(all_traces[0].database.folder)
    unfinished = any(each.database.folder.uncompacted.exists() for each in all_traces)
    # Erasing deletes damaged copies whole, so an ID that they do not hold must not count.
    files = (file for path in damaged for file in files_in(path))
    return (
        any(each.named for each in all_traces)
        or (unfinished and any(each.has_id(patient) for each in tombstones))
        or any(patient.encode() in file.read_bytes() for file in files)
    )


def _no_such_patient(patient: str, folder: DataFolder) -> BedsideError:
    return BedsideError(f"There is no patient {patient!r} in {folder.root}.")
