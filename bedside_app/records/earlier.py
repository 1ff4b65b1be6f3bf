"""Which of a person's earlier visits a session is compared with."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import Settings, stimulus_differences
from bedside_app.records.catalogue import NEWEST_FIRST
from bedside_app.records.digests import digest
from bedside_app.scoring.change import FIRST_VISIT, Baseline, History

_VISITS = f"""
    SELECT id, lesion_side, tests_scored, conclusion, reliability,
           (SELECT max(position) FROM events WHERE session = sessions.id AND type = 'answer')
    FROM sessions WHERE person = ? {NEWEST_FIRST}
"""


class EarlierVisit(NamedTuple):
    """Enough of a visit to choose it, and to notice that it has changed since."""

    id: str
    lesion_side: str
    tests_scored: int
    conclusion: str | None
    reliability: str | None
    last_answer: int | None


def visits_before(
    rows: Callable[[str, str], list[Any]], person: str, session_id: str | None = None
) -> list[EarlierVisit]:
    """Those that scored anything, newest first. With no session, all of the person's."""
    visits = list(map(EarlierVisit._make, rows(_VISITS, person)))
    ids = [visit.id for visit in visits]
    first = ids.index(session_id) + 1 if session_id in ids else 0
    return [visit for visit in visits[first:] if visit.tests_scored]


def digest_of(visits: Sequence[EarlierVisit]) -> str:
    return digest([tuple(visit) for visit in visits])[:16] if visits else FIRST_VISIT.digest


def history_from(
    visits: Sequence[EarlierVisit], settings: Settings, load: Callable[[str], Baseline]
) -> History:
    """The baseline is the latest trusted visit with the same dots, and a conclusion if any has."""
    trusted = [visit for visit in visits if visit.reliability != "poor"]
    for visit in sorted(trusted, key=lambda each: each.conclusion in (None, "undecided")):
        try:
            baseline = load(visit.id)
        except BedsideError:  # it is damaged, and says so when it is opened itself
            continue
        stimulus = baseline.info.settings.stimulus_signature()
        if not stimulus_differences(stimulus, settings.stimulus_signature()):
            return History(digest_of(visits), baseline)
    return History(digest_of(visits))
