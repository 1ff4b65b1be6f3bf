"""Works out what a merge would change, and asks about whatever is in doubt. It writes nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from bedside_app.domain.clock import now
from bedside_app.domain.names import MAX_NAME_CHARACTERS
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.digests import digest
from bedside_app.records.record import Correction, Record, load_records
from bedside_app.records.upkeep.comparing import Copies, compare, contradictions, history
from bedside_app.records.upkeep.questions import Interview, Question, sessions_phrase
from bedside_app.records.upkeep.returning import buried, leave_out_erased
from bedside_app.records.upkeep.tombstones import Tombstone, read_tombstones


@dataclass
class Changes:
    new: list[str] = field(default_factory=list)  # sessions, as all of these are
    continued: list[str] = field(default_factory=list)  # their log holds ours, and more
    overruled: list[str] = field(default_factory=list)  # in conflict, and theirs was chosen
    # Its copy there has had an ID that will not be logged here, so no erasing would look for it.
    unlogged_there: list[str] = field(default_factory=list)
    corrections: dict[str, list[Correction]] = field(default_factory=lambda: defaultdict(list))
    observations: list[tuple[str, str, str]] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)  # by patient
    declined: list[tuple[str, str]] = field(default_factory=list)  # never to be asked again
    erased_patients: list[str] = field(default_factory=list)
    erased_sessions: list[str] = field(default_factory=list)
    tombstones: list[Tombstone] = field(default_factory=list)


class Reconciler:
    def __init__(self, database: Database, incoming: Database, ask: Interview) -> None:
        self._database, self._incoming, self._ask = database, incoming, ask
        self._declined = {each for (each,) in database.rows("SELECT digest FROM declined")}
        self._changes = Changes()
        self._ours = self._records(database)
        self._theirs: dict[str, Record] = {}
        # Each session's patient ID once the merge is done.
        self._filed = {session: each.listing.patient for session, each in self._ours.items()}

    def changes(self) -> Changes:
        buried_here = read_tombstones(self._database.folder)
        here = [each.listing for each in self._ours.values()]
        leave_out_erased(self._incoming, buried_here, here, self._ask)
        self._theirs = self._records(self._incoming)
        self._follow_erasings(buried_here)
        for session, theirs in self._theirs.items():
            if session in self._ours:
                self._reconcile(compare(self._ours[session], theirs))
            else:
                self._changes.new.append(session)
                self._filed[session] = theirs.listing.patient
        self._tell_people_apart()
        self._take_labels()
        query = "SELECT session, at, text FROM observations ORDER BY rowid"
        known = set(self._database.rows(query))
        self._changes.observations = [row for row in self._incoming.rows(query) if row not in known]
        return self._changes

    @staticmethod
    def _records(database: Database) -> dict[str, Record]:
        oldest_first = reversed(list_sessions(database))
        return {each.listing.id: each for each in load_records(database, oldest_first)}

    def _follow_erasings(self, known: Sequence[Tombstone]) -> None:
        """A patient who was erased on the other laptop is erased here only if the user says so."""
        changes = self._changes
        changes.tombstones = [t for t in read_tombstones(self._incoming.folder) if t not in known]
        lacking = [r.listing for session, r in self._ours.items() if session not in self._theirs]
        in_use = {each.listing.patient for each in self._theirs.values()}
        for patient, (tombstone, own) in buried(lacking, changes.tombstones).items():
            question = Question(
                f"Patient {patient} was erased from the other copy on {tombstone.erased_on}, and "
                f"has {sessions_phrase(len(own))} here.",
                {"erase": "Erase them here too, for good.", "keep": "Keep them here."},
                about=" ".join(each.id for each in own),
            )
            if self._ask.ask(question) == "erase":
                for each in own:
                    changes.erased_sessions.append(each.id)
                    del self._ours[each.id], self._filed[each.id]
                if patient not in in_use and patient not in self._filed.values():
                    changes.erased_patients.append(patient)

    def _reconcile(self, copies: Copies) -> None:
        changes, listing = self._changes, copies.ours.listing
        if conflicts := copies.conflicts:
            question = Question(
                f"Session {listing.id} of patient {listing.patient}, {listing.started[:10]}, was "
                f"changed in both places: {'; '.join(conflicts)}.",
                {"ours": "Keep the one here.", "theirs": "Take the other, and set this one aside."},
                about=copies.their_state,
            )
            if self._takes_theirs(question, listing.id):
                changes.overruled.append(listing.id)
                self._filed[listing.id] = copies.theirs.listing.patient
            else:
                changes.unlogged_there.append(listing.id)
            return
        # The copy with the longer log is the base, and gains the corrections that it lacks.
        continued = copies.log == "ahead"
        base, other = (copies.theirs, copies.ours) if continued else (copies.ours, copies.theirs)
        changes.continued += [listing.id] * continued
        for what, lead in copies.corrected.items():
            if lead == ("behind" if continued else "ahead"):
                had = history(base, what)
                lacking = history(other, what)
                prefix = [each.at for each in lacking[: len(had)]] == [each.at for each in had]
                changes.corrections[listing.id] += lacking[len(had) :] if prefix else lacking
        if copies.corrected["patient"] == "ahead":
            self._filed[listing.id] = copies.theirs.listing.patient
        elif not continued and _ids(copies.theirs) - _ids(copies.ours):
            changes.unlogged_there.append(listing.id)

    def _takes_theirs(self, question: Question, session: str) -> bool:
        """The choice of ours is remembered, since their copy will differ at every merge."""
        mark = digest(session + question.about)
        if mark in self._declined:
            return False
        if (choice := self._ask.ask(question)) == "ours":
            self._changes.declined.append((session, mark))
        return choice == "theirs"

    def _tell_people_apart(self) -> None:
        """Sessions that arrive under an ID join those here only if they are one person's."""
        staying, arriving, shared = defaultdict(list), defaultdict(list), defaultdict(set)
        for session, patient in self._filed.items():
            ours, theirs = self._ours.get(session), self._theirs.get(session)
            if ours and not ours.listing.simulated and ours.listing.patient == patient:
                staying[patient].append(ours)
                if theirs:
                    shared[theirs.listing.patient].add(patient)
            elif theirs and not theirs.listing.simulated:
                arriving[patient].append(theirs)
        for patient, theirs_own in arriving.items():
            renamed = sorted(shared[patient]) if patient not in shared[patient] else []
            if not renamed and not staying[patient]:
                continue
            signs = contradictions(staying[patient], theirs_own)
            if patient in shared[patient] and not signs:
                continue  # both copies have a session of theirs, and nothing speaks against it
            signs += [f"their earlier sessions are filed here as {each}" for each in renamed]
            other_id = renamed[0] if renamed else self._unused_id(patient)
            question = _identity_question(patient, staying[patient], theirs_own, signs, other_id)
            if self._ask.ask(question) == "apart":
                for each in theirs_own:
                    self._filed[each.listing.id] = other_id
                    refiled = Correction(now(), "patient", patient, other_id)
                    self._changes.corrections[each.listing.id].append(refiled)

    def _unused_id(self, patient: str) -> str:
        taken = set(self._filed.values())
        ids = (f"{patient[: MAX_NAME_CHARACTERS - 8]} ({number})" for number in count(2))
        return next(each for each in ids if each not in taken)

    def _take_labels(self) -> None:
        here = self._labels_after(self._database, self._ours)
        stored = {patient for (patient,) in self._database.rows("SELECT patient FROM labels")}
        labels = self._changes.labels = {p: here[p][0] for p in here.keys() - stored}
        for patient, (group, session) in self._labels_after(self._incoming, self._theirs).items():
            if patient not in here:
                labels[patient] = group
            elif (ours := here[patient][0]) != group:
                question = _label_question(patient, ours, group)
                labels |= {patient: group} if self._takes_theirs(question, session) else {}

    def _labels_after(
        self, database: Database, records: dict[str, Record]
    ) -> dict[str, tuple[str, str]]:
        """One copy's labels under the IDs that the merge leaves, each with one of its sessions.

        A label follows a change of ID only when all of that ID's sessions do.
        """
        sessions = defaultdict(list)
        for session, each in records.items():
            if not each.listing.simulated:
                sessions[each.listing.patient].append(session)
        kept, moved = {}, {}
        for patient, group in database.rows("SELECT patient, confirmed_group FROM labels"):
            ids = {self._filed[session] for session in sessions[patient]}
            if patient in ids:
                kept[patient] = group, sessions[patient][0]
            elif len(ids) == 1:
                moved[ids.pop()] = group, sessions[patient][0]
        return moved | kept


def _ids(record: Record) -> set[str]:
    return {name for each in history(record, "patient") for name in (each.old, each.new)}


def _identity_question(
    patient: str, ours: Sequence[Record], theirs: Sequence[Record], signs: list[str], other_id: str
) -> Question:
    def described(records: Sequence[Record]) -> str:
        latest = f", the latest of {records[-1].listing.started[:10]}" if records else ""
        return sessions_phrase(len(records)) + latest

    evidence = (
        f"They may be two people: {'; '.join(signs)}."
        if signs
        else "No session is in both, and nothing that was recorded says that they are two people."
    )
    return Question(
        f"The ID {patient} has {described(ours)} here, and the other copy adds "
        f"{described(theirs)}. {evidence}",
        {"same": f"File them all as {patient}.", "apart": f"File those added as {other_id}."},
        default=None if signs else "same",
        about=" ".join(each.listing.id for each in theirs),
    )


def _label_question(patient: str, ours: str, theirs: str) -> Question:
    return Question(
        f"Patient {patient} is labelled {ours or 'with no group'} here, and "
        f"{theirs or 'with no group'} in the other copy.",
        {"ours": "Keep the label here.", "theirs": "Take the other."},
        about=theirs,
    )
