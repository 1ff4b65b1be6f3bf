"""Works out what a merge would change, and asks about whatever is in doubt. It writes nothing."""

from collections import Counter
from dataclasses import dataclass, field

from bedside_app.domain.clock import now
from bedside_app.domain.wording import count
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.digests import digest
from bedside_app.records.event_rows import PROGRESS_TYPES
from bedside_app.records.people import LABELS, Person
from bedside_app.records.record import Correction, Record, load_records
from bedside_app.records.upkeep.correcting import SESSION_FACTS
from bedside_app.records.upkeep.erased_patients import follow_erasings, leave_out_erased
from bedside_app.records.upkeep.matching import Matcher
from bedside_app.records.upkeep.questions import Interview, Question
from bedside_app.records.upkeep.tombstones import Tombstone, TombstoneMatch, read_tombstones

# A session's log as one text, for comparing two copies. It has only what the patient and the
# examiner did, since the decisions follow from that, and merely opening a session changes nothing.
_PROGRESS = f"""
    SELECT coalesce(group_concat(step, ''), '') FROM (
        SELECT printf('%s %s %s %s %s;', type, at, seed, choice, data) AS step FROM events
        WHERE session = ? AND type IN {PROGRESS_TYPES} ORDER BY position
    )
"""


@dataclass
class Changes:
    """What a merge will write. `new`, `continued` and `overruled` hold session IDs."""

    new: list[str] = field(default_factory=list)
    continued: list[str] = field(default_factory=list)  # their log holds ours, and more
    overruled: list[str] = field(default_factory=list)  # the logs differ, and theirs was chosen
    # By session: the lesion side and date that it ends with, and the corrections to log.
    corrected: dict[str, tuple[dict[str, str], list[Correction]]] = field(default_factory=dict)
    observations: list[tuple[str, str, str]] = field(default_factory=list)
    declined: list[tuple[str, str]] = field(default_factory=list)  # their logs that were refused
    people_before: list[Person] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    erased: list[TombstoneMatch] = field(default_factory=list)
    tombstones: list[Tombstone] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def summary(self) -> str:
        """What arrives, as a phrase. It is empty if nothing does."""
        parts = {
            "{} that the records lacked": len(self.new),
            "{} that went further": len(self.continued),
            "{} in place of the one here": len(self.overruled),
            "corrections to {}": sum(bool(logged) for _, logged in self.corrected.values()),
            "observations on {}": len({session for session, *_ in self.observations}),
        }
        return ", ".join(words.format(count(n, "session")) for words, n in parts.items() if n)

    def notes(self) -> list[str]:
        """A sentence for each erasing, and each ID or label that changes here. Then warnings."""
        after = {session: each for each in self.people for session in each.sessions}
        found = [
            f"Erased for good: {count(len(each.sessions), 'session')} of {each.person.patient}."
            for each in self.erased
        ]
        for before in self.people_before:
            stays = [s for s, moves in before.sessions.items() if after[s].sessions[s] == moves]
            moved = {
                s: after[s].patient for s in before.sessions if after[s].patient != before.patient
            }
            if stays and stays[0] in moved:
                found.append(f"Patient {before.patient} becomes {moved[stays[0]]}.")
            found += [
                f"Session {session} moves from patient {before.patient} to {patient}."
                for session, patient in moved.items()
                if session not in stays
            ]
            person = after[next(iter(stays or before.sessions))]
            found += [
                f"The {words} of {before.patient} changes from {old or 'blank'} to "
                f"{new or 'blank'}."
                for what, words in LABELS.items()
                if (old := before.facts[what].value) != (new := person.facts[what].value)
            ]
        return found + self.warnings


def reconcile(database: Database, incoming: Database, ask: Interview) -> Changes:
    """Verifies `database`, and compares it with `incoming`, a verified working copy.

    Patients who were erased here are erased again from that copy.
    """
    identical = database.verify(incoming)
    changes, known = Changes(), read_tombstones(database.folder)
    changes.warnings = leave_out_erased(incoming, known, database.people(), ask, replacing=False)
    changes.tombstones = [each for each in read_tombstones(incoming.folder) if each not in known]
    changes.erased = follow_erasings(database, changes.tombstones, incoming.people(), ask)
    erased = {session for each in changes.erased for session in each.sessions}

    ours, theirs = _records(database), _records(incoming)
    for session, record in theirs.items():
        if session not in ours:
            changes.new.append(session)
        elif session not in identical:
            _reconcile_session(ours[session], record, changes, ask)
    changes.people_before = _without(database.people(), erased)
    here = _without(database.people(), erased)  # read again, since the matcher alters them
    changes.people = Matcher(here, incoming.people(), theirs | ours, ask).people()
    query = "SELECT session, at, text FROM observations ORDER BY rowid"
    noted = set(database.rows(query))
    changes.observations = [row for row in incoming.rows(query) if row not in noted]
    return changes


def _records(database: Database) -> dict[str, Record]:
    oldest_first = reversed(list_sessions(database))
    return {each.listing.id: each for each in load_records(database, oldest_first)}


def _without(people: list[Person], erased: set[str]) -> list[Person]:
    for person in people:
        person.sessions = {s: moves for s, moves in person.sessions.items() if s not in erased}
    return [person for person in people if person.sessions]


def _reconcile_session(ours: Record, theirs: Record, changes: Changes, ask: Interview) -> None:
    """Settles the answers, the lesion side and the date, each independently of the others."""
    session = ours.listing.id
    our_log, their_log = (each.database.rows(_PROGRESS, session)[0][0] for each in (ours, theirs))
    if our_log.startswith(their_log):
        takes_log = False
    elif their_log.startswith(our_log):
        takes_log = True
        changes.continued.append(session)
    elif takes_log := _prefers_their_log(ours, theirs, their_log, changes, ask):
        changes.overruled.append(session)
    values, logged = {}, []
    for what in SESSION_FACTS:
        values[what], lacking = _latest(ours, theirs, what, ask)
        logged += lacking
    if takes_log or logged:
        changes.corrected[session] = values, logged


def _prefers_their_log(
    ours: Record, theirs: Record, their_log: str, changes: Changes, ask: Interview
) -> bool:
    """A choice to keep our log is remembered, or every later merge would ask again."""
    listing, state = ours.listing, digest(their_log)
    mark = digest(listing.id + state)
    if ours.database.rows("SELECT 1 FROM declined WHERE digest = ?", mark):
        return False
    here, there = (len(each.events_where("type = 'answer'")) for each in (ours, theirs))
    question = Question(
        f"{_session_title(ours)} went on differently, to {here} answers here and {there} there.",
        {
            "ours": "Keep the answers here. The others stay in the other copy.",
            "theirs": "Take the other copy’s answers, and set these aside.",
        },
        about=state,
    )
    if (choice := ask.ask(question)) == "ours":
        changes.declined.append((listing.id, mark))
    return choice == "theirs"


def _latest(
    ours: Record, theirs: Record, what: str, ask: Interview
) -> tuple[str, list[Correction]]:
    """The value that stands, and the corrections that are not yet logged here."""
    here, there = (getattr(each.listing, what) for each in (ours, theirs))
    our_history, their_history = (
        Counter(each for each in record.corrections if each.what == what)
        for record in (ours, theirs)
    )
    lacking = list((their_history - our_history).elements())
    if our_history < their_history:
        return there, lacking
    if here == there or our_history > their_history:
        return here, []
    subject = f"{_session_title(ours)} was corrected differently. Its {SESSION_FACTS[what]}"
    old, new = (here, there) if ask.prefers_theirs(subject, here, there) else (there, here)
    return new, [*lacking, Correction(now(), what, old, new)]


def _session_title(record: Record) -> str:
    listing = record.listing
    return f"Session {listing.id} of patient {listing.patient}"
