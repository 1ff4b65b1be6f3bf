"""An erased patient never returns silently, by a merge or by a restore."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from bedside_app.domain.names import visible
from bedside_app.records.catalogue import Listing, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.digests import digest
from bedside_app.records.upkeep.questions import Interview, Question, sessions_phrase
from bedside_app.records.upkeep.tombstones import Tombstone
from bedside_app.records.upkeep.traces import find_traces, former_ids


def buried(
    sessions: Iterable[Listing], tombstones: Sequence[Tombstone]
) -> dict[str, tuple[Tombstone, list[Listing]]]:
    """By patient, the sessions that were erased or have an erased ID, with the tombstone."""
    by_session = {session: each for each in tombstones for session in each.sessions}
    patients = defaultdict(list)
    for listing in sessions:
        patients[listing.patient].append(listing)
    found = {}
    for patient, own in patients.items():
        if named := [each for each in tombstones if each.names(patient)]:
            found[patient] = named[-1], own
        elif erased := [listing for listing in own if digest(listing.id) in by_session]:
            found[patient] = by_session[digest(erased[0].id)], erased
    return found


def leave_out_erased(
    incoming: Database, tombstones: Sequence[Tombstone], here: Collection[Listing], ask: Interview
) -> None:
    """Erases again from the working copy whoever was erased here, unless the user says not to."""
    known, in_use = {each.id for each in here}, {each.patient for each in here}
    arriving = [each for each in list_sessions(incoming) if each.id not in known]
    sessions = []
    for patient, (tombstone, own) in buried(arriving, tombstones).items():
        same = [each for each in own if any(digest(each.id) in t.sessions for t in tombstones)]
        # An ID that is in use again may now be somebody else's.
        reused = [each for each in own if each not in same] if patient in in_use else []
        for some, default in (([e for e in own if e not in reused], "leave_out"), (reused, None)):
            if some and ask.ask(_question(patient, tombstone, some, default)) != "bring_back":
                sessions += [each.id for each in some]
    staying = in_use | {e.patient for e in list_sessions(incoming) if e.id not in sessions}
    spoken_of = {visible(name) for name in former_ids(incoming)} | {e.patient for e in arriving}
    gone = [name for name in spoken_of - staying if any(t.names(name) for t in tombstones)]
    if sessions or gone:
        find_traces(incoming, gone, sessions).remove()


def _question(
    patient: str, tombstone: Tombstone, sessions: Sequence[Listing], default: str | None
) -> Question:
    reused = "" if default else ", and that ID is in use here again"
    return Question(
        f"Patient {patient} was erased on {tombstone.erased_on}{reused}. The other copy holds "
        f"{sessions_phrase(len(sessions))} under that ID.",
        {"leave_out": "Leave them out.", "bring_back": "Bring them in."},
        default,
        about=" ".join(each.id for each in sessions),
    )
