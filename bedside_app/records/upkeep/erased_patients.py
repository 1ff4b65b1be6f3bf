"""Asks before a merge or a restore brings an erased patient back, or erases one here."""

from collections.abc import Sequence
from dataclasses import replace

from bedside_app.domain.wording import count
from bedside_app.records.database import Database
from bedside_app.records.people import Person, moves_by_session
from bedside_app.records.upkeep.erasing import set_aside_copies
from bedside_app.records.upkeep.questions import Interview, Question
from bedside_app.records.upkeep.tombstones import Tombstone, TombstoneMatch, match_tombstones
from bedside_app.records.upkeep.traces import find_traces, logged_ids

_NO_TOMBSTONES = (
    "That copy was made by Bedside 0.1.0, which kept no trace of whom it erased. It may bring back "
    "patients who were erased with that version: erase them again."
)


def leave_out_erased(
    incoming: Database,
    tombstones: Sequence[Tombstone],
    here: Sequence[Person],
    ask: Interview,
    *,
    replacing: bool,
) -> list[str]:
    """Erases again from the working copy whoever was erased here, unless the user says not to.

    Returns warnings about whom it cannot recognise. `replacing` is true for a restore.
    """
    surviving, sessions, erased_ids = moves_by_session(here), set[str](), set[str]()
    for match in match_tombstones(incoming.people(), tombstones, surviving):
        whole = match.finding != "misfiled"
        if whole and replacing:
            # Another's misfiled session is left out too, or their ID and labels would return.
            match = replace(match, sessions=list(match.person.sessions))
        question = Question(
            _describe(match, "here", "in the other copy"),
            {"leave_out": "Leave them out.", "bring_back": "Bring them in."},
            default="leave_out",
            about=" ".join(match.sessions),
        )
        if match.sessions and ask.ask(question) == "leave_out":
            sessions.update(match.sessions)
            if whole:
                erased_ids.add(match.person.patient)
    staying = [each for each in incoming.people() if each.sessions.keys() - sessions]
    arriving = [each for each in staying if surviving.keys().isdisjoint(each.sessions)]
    in_use = {each.patient for each in (*here, *staying)}
    # An erased ID may also linger in a logged correction, or belong to somebody new.
    candidates = (logged_ids(incoming) - in_use) | {each.patient for each in arriving}
    named = {name for name in candidates if any(each.has_id(name) for each in tombstones)}
    unused = (named | erased_ids) - in_use
    if sessions or unused:
        find_traces(incoming, unused, sessions).remove()
    warnings = [
        f"A patient who was erased here also had the ID {each.patient}. Nothing else links them to "
        f"the other copy’s {each.patient}, who is taken to be somebody else."
        for each in arriving
        if each.patient in named and not any(match_tombstones([each], tombstones, {}))
    ]
    return [*warnings, _NO_TOMBSTONES] if arriving and incoming.stored_version == 1 else warnings


def follow_erasings(
    database: Database, tombstones: Sequence[Tombstone], there: Sequence[Person], ask: Interview
) -> list[TombstoneMatch]:
    """Of those who were erased on the other laptop, the ones that the user wants erased here."""
    if not tombstones:
        return []
    surviving, chosen = moves_by_session(there), []
    with set_aside_copies(database.folder) as (copies, _):
        for copy in (database, *copies):
            people, place = copy.people(), "here" if copy is database else f"in {copy.folder.root}"
            for match in match_tombstones(people, tombstones, surviving):
                question = Question(
                    _describe(match, "from the other copy", place),
                    {"erase": "Erase them here too, for good.", "keep": "Keep them here."},
                    about=" ".join(match.sessions),
                )
                if match.sessions and ask.ask(question) == "erase":
                    chosen.append(match)
            surviving = moves_by_session(people) | surviving  # so that nobody is asked about twice
    return chosen


def _describe(match: TombstoneMatch, erased_where: str, found_where: str) -> str:
    patient, sessions = match.person.patient, count(len(match.sessions), "session")
    erased = f"was erased {erased_where} on {match.tombstone.erased_on}"
    if match.finding == "misfiled":
        return (
            f"Patient {patient} has {sessions} {found_where} that had been filed under another "
            f"patient, who {erased}. This is about those sessions alone."
        )
    who = "may be somebody who " if match.finding == "perhaps" else ""
    return f"Patient {patient} {who}{erased}, and has {sessions} {found_where}."
