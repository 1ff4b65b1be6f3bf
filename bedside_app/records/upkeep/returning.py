"""Asks before a merge or a restore brings an erased patient back, or erases one here."""

from collections.abc import Sequence
from dataclasses import replace

from bedside_app.domain.wording import count
from bedside_app.records.database import Database
from bedside_app.records.people import Person, moves_by_session
from bedside_app.records.upkeep.erasing import set_aside_copies
from bedside_app.records.upkeep.questions import Interview, Question
from bedside_app.records.upkeep.tombstones import Buried, Tombstone, find_buried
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
    living, sessions, erased_ids = moves_by_session(here), set[str](), set[str]()
    for buried in find_buried(incoming.people(), tombstones, living):
        whole = buried.finding != "misfiled"
        if whole and replacing:
            # Another's misfiled session is left out too, or their ID and labels would return.
            buried = replace(buried, sessions=list(buried.person.sessions))
        question = Question(
            _describe(buried, "here", "in the other copy"),
            {"leave_out": "Leave them out.", "bring_back": "Bring them in."},
            default="leave_out",
            about=" ".join(buried.sessions),
        )
        if buried.sessions and ask.ask(question) == "leave_out":
            sessions.update(buried.sessions)
            if whole:
                erased_ids.add(buried.person.patient)
    staying = [each for each in incoming.people() if each.sessions.keys() - sessions]
    arriving = [each for each in staying if living.keys().isdisjoint(each.sessions)]
    in_use = {each.patient for each in (*here, *staying)}
    doubtful = logged_ids(incoming) - in_use | {each.patient for each in arriving}
    named = {name for name in doubtful if any(each.names(name) for each in tombstones)}
    unused = (named | erased_ids) - in_use
    if sessions or unused:
        find_traces(incoming, unused, sessions).remove()
    warnings = [
        f"A patient who was erased here also had the ID {each.patient}. Nothing else links them to "
        f"the other copy’s {each.patient}, who is taken to be somebody else."
        for each in arriving
        if each.patient in named and not any(find_buried([each], tombstones, {}))
    ]
    return [*warnings, _NO_TOMBSTONES] if arriving and incoming.stored_version == 1 else warnings


def follow_erasings(
    database: Database, tombstones: Sequence[Tombstone], there: Sequence[Person], ask: Interview
) -> list[Buried]:
    """Of those who were erased on the other laptop, the ones that the user wants erased here."""
    if not tombstones:
        return []
    living, chosen = moves_by_session(there), []
    with set_aside_copies(database.folder) as (copies, _):
        for copy in (database, *copies):
            people, place = copy.people(), "here" if copy is database else f"in {copy.folder.root}"
            for buried in find_buried(people, tombstones, living):
                question = Question(
                    _describe(buried, "from the other copy", place),
                    {"erase": "Erase them here too, for good.", "keep": "Keep them here."},
                    about=" ".join(buried.sessions),
                )
                if buried.sessions and ask.ask(question) == "erase":
                    chosen.append(buried)
            living = moves_by_session(people) | living  # so that nobody is asked about twice
    return chosen


def _describe(buried: Buried, erased_where: str, found_where: str) -> str:
    patient, sessions = buried.person.patient, count(len(buried.sessions), "session")
    erased = f"was erased {erased_where} on {buried.tombstone.erased_on}"
    if buried.finding == "misfiled":
        return (
            f"Patient {patient} has {sessions} {found_where} that had been filed under another "
            f"patient, who {erased}. This is about those sessions alone."
        )
    who = "may be somebody who " if buried.finding == "perhaps" else ""
    return f"Patient {patient} {who}{erased}, and has {sessions} {found_where}."
