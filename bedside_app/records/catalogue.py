"""Lists sessions and labels patients. Light to import, so that `bedside list` is quick."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import Ending, LesionSide, can_go_on, clean_name, visible
from bedside_app.records.database import Database
from bedside_app.records.people import store_people

if TYPE_CHECKING:
    from bedside_app.domain.result import ConclusionCode, Grade

AffectedField = Literal["left", "right", "both", "none"]
AFFECTED_FIELDS: tuple[AffectedField, ...] = get_args(AffectedField)

# The values of ConclusionCode, whose module is too slow to import here.
_CONCLUSIONS = {
    *("left_worse", "right_worse", "both_raised", "fields_alike", "alike_so_far"),
    *("undecided", "not_testable", None),
}


class Listing(NamedTuple):
    """A session as a list shows it."""

    id: str
    patient: str
    started: str
    lesion_side: LesionSide
    protocol: str
    simulated: bool
    ending: Ending | None
    tests_scored: int | None  # None while a study is blind, since a screen stops at a deficit
    group: str | None  # confirmed from imaging, or `control`; never set on a simulated session
    tests_left: int
    # These three are None while the session is open, or while a study is blind.
    conclusion: ConclusionCode | None
    headline: str | None
    reliability: Grade | None
    # Set if the clock was behind the records: the latest start among the sessions before this one.
    not_before: str | None = None
    person: str = ""  # the permanent key, of which `patient` is only the present name
    affected_field: AffectedField | None = None  # a study's reference standard

    @property
    def date_in_doubt(self) -> bool:
        return self.not_before is not None

    @property
    def place_in_time(self) -> datetime:
        """The time by which visits are ordered: the start, or `not_before` if that is set."""
        return datetime.fromisoformat(self.not_before or self.started)

    @property
    def ended_undecided(self) -> bool:
        """Whether it stopped itself without a conclusion, and so must not be called settled."""
        return self.ending == "settled" and self.conclusion == "undecided"

    @property
    def resumable(self) -> bool:
        return can_go_on(self.ending, self.tests_left) and not self.simulated


_LABEL = "(SELECT nullif(value, '') FROM facts WHERE person = sessions.person AND what = '{}')"
_LISTINGS = f"""
    SELECT id, patient, started, lesion_side, protocol, simulated, ending, tests_scored,
           {_LABEL.format("group")}, tests_left, conclusion, headline, reliability, not_before,
           person, {_LABEL.format("affected_field")}
    FROM sessions
"""
# By date, except that a clock that was set back never puts a session before an earlier one.
NEWEST_FIRST = "ORDER BY julianday(coalesce(not_before, started)) DESC, rowid DESC"


def list_sessions(
    database: Database, *, search: str = "", patient: str | None = None, person: str | None = None
) -> list[Listing]:
    """Newest first. `search` looks in IDs, dates and groups, in any letter case."""
    asked = {"patient": None if patient is None else clean_name(patient), "person": person}
    given = {column: value for column, value in asked.items() if value is not None}
    where = " AND ".join(f"{column} = ?" for column in given) or "TRUE"
    rows = database.rows(f"{_LISTINGS} WHERE {where} {NEWEST_FIRST}", *given.values())
    wanted, blind = visible(search).casefold(), database.folder.is_blind
    listings = (_listing(database, row, blind=blind) for row in rows)
    return [listing for listing in listings if wanted in _searched_text(listing)]


def _searched_text(listing: Listing) -> str:
    parts = listing.id, listing.patient, listing.started[:10], listing.group or ""
    return "\n".join(parts).casefold()


def patient_sessions(database: Database, patient: str) -> list[Listing]:
    """Newest first. An unknown patient is an error."""
    if sessions := list_sessions(database, patient=patient):
        return sessions
    raise BedsideError(f"There is no patient {patient!r} in {database.folder.root}.")


def get_session(database: Database, session_id: str) -> Listing:
    for row in database.rows(f"{_LISTINGS} WHERE id = ?", session_id):
        return _listing(database, row, blind=database.folder.is_blind)
    raise BedsideError(f"There is no session {session_id!r} in {database.folder.root}.")


def find_session(
    database: Database, name: str | None = None, *, resumable: bool = False
) -> Listing:
    """A session by its ID, or else a patient's latest, or with no name the latest of all."""
    if name is not None and database.rows("SELECT 1 FROM sessions WHERE id = ?", name):
        return get_session(database, name)
    for found in list_sessions(database, patient=name):
        if found.resumable or not resumable:
            return found
    what = ("session to resume" if resumable else "session") + (f" for {name!r}" if name else "")
    raise BedsideError(f"There is no {what} in {database.folder.root}. See `bedside list`.")


def label_patient(database: Database, patient: str, group: str | None) -> str | None:
    """Records the group confirmed from imaging, or `control`. None takes the label away."""
    group = None if group is None else " ".join(clean_name(group, "group").lower().split())
    return _label(database, patient, "group", group)


def label_affected_field(database: Database, patient: str, field: str | None) -> str | None:
    """Records the field that a reference standard found affected. None takes it away."""
    field = None if field is None else visible(field).lower()
    if field is not None and field not in AFFECTED_FIELDS:
        raise BedsideError(f"The affected field must be left, right, both or none, not {field!r}.")
    return _label(database, patient, "affected_field", field)


def _label(database: Database, patient: str, what: str, value: str | None) -> str | None:
    if database.folder.is_blind:
        raise BedsideError(
            "This study keeps its examiner blind, and a label would show in the list of patients. "
            "Keep labels in a table of your own until the blinding is lifted."
        )
    keys = {each.person for each in patient_sessions(database, patient) if not each.simulated}
    if not keys:
        raise BedsideError(f"{patient!r} is simulated, and can never join a cohort.")
    with database.transaction() as connection:
        for person in database.people():
            if person.key in keys and person.facts[what].value != (value or ""):
                person.change(what, value or "")
                store_people(connection, [person])
    return value


def _listing(database: Database, row: Sequence[Any], *, blind: bool) -> Listing:
    listing = Listing._make(row)
    texts = listing.id, listing.patient, listing.started, listing.lesion_side, listing.protocol
    if not all(isinstance(text, str) for text in texts) or listing.conclusion not in _CONCLUSIONS:
        raise database.damaged_session(listing.id)
    listing = listing._replace(simulated=bool(listing.simulated))
    if blind and not listing.simulated:
        return listing._replace(conclusion=None, headline=None, reliability=None, tests_scored=None)
    return listing
