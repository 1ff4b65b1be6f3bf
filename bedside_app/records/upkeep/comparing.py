"""Two copies of one session, and two sets of sessions under one ID."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from typing import Literal

from bedside_app.records.database import Database
from bedside_app.records.digests import digest
from bedside_app.records.event_rows import PROGRESS_TYPES
from bedside_app.records.record import Correction, Record
from bedside_app.records.upkeep.correcting import CORRECTABLE
from bedside_app.records.upkeep.traces import ERASED

# How the other copy stands to ours. `diverged` means that each has what the other lacks.
Lead = Literal["same", "ahead", "behind", "diverged"]

# Only what people did counts: decisions follow from it, and to open a session changes nothing.
_PROGRESS = f"""
    SELECT coalesce(group_concat(step, ''), '') FROM (
        SELECT printf('%s %s %s %s %s;', type, at, seed, choice, data) AS step FROM events
        WHERE session = ? AND type IN {PROGRESS_TYPES} ORDER BY position
    )
"""
_WORDS = {"patient": "patient ID", "lesion_side": "lesion side", "started": "date"}
_DAYS_IN_YEAR = 365.25
# Ages are whole years, and the days since a stroke are often a guess.
_AGE_SLACK_YEARS, _STROKE_SLACK_DAYS = 1.5, 60


@dataclass(frozen=True)
class Copies:
    ours: Record
    theirs: Record
    log: Lead
    corrected: dict[str, Lead]  # for each of CORRECTABLE
    their_state: str  # a digest, which changes with anything that could conflict

    @property
    def conflicts(self) -> list[str]:
        """In words."""
        ours, theirs = self.ours.listing, self.theirs.listing
        found = [
            f"its {_WORDS[what]} is {getattr(ours, what)} here and {getattr(theirs, what)} there"
            for what, lead in self.corrected.items()
            if lead == "diverged"
        ]
        if self.log == "diverged":
            here, there = (len(r.events_where("type = 'answer'")) for r in (self.ours, self.theirs))
            found.append(f"it went on differently, to {here} answers here and {there} there")
        return found


def compare(ours: Record, theirs: Record) -> Copies:
    our_log, their_log = (r.database.rows(_PROGRESS, r.listing.id)[0][0] for r in (ours, theirs))
    log = _lead(our_log.startswith(their_log), their_log.startswith(our_log))
    corrected = {}
    for what in CORRECTABLE:
        here, there = history(ours, what), history(theirs, what)
        lead = _lead(_begins_with(here, there), _begins_with(there, here))
        if getattr(ours.listing, what) == getattr(theirs.listing, what):
            # The same slip was mended on both laptops.
            lead = "behind" if lead == "diverged" else lead
        elif lead == "same":
            lead = "diverged"
        corrected[what] = lead
    facts = [getattr(theirs.listing, what) for what in CORRECTABLE]
    return Copies(ours, theirs, log, corrected, digest(f"{facts} {their_log}"))


def history(record: Record, what: str) -> list[Correction]:
    return [each for each in record.corrections if each.what == what]


def _lead(ours_holds_theirs: bool, theirs_holds_ours: bool) -> Lead:
    if ours_holds_theirs:
        return "same" if theirs_holds_ours else "behind"
    return "ahead" if theirs_holds_ours else "diverged"


def _begins_with(whole: Sequence[Correction], beginning: Sequence[Correction]) -> bool:
    """An ID that was erased from one copy matches whatever the other still has."""
    return len(whole) >= len(beginning) and all(
        one == other or ERASED in (one, other)
        for pair in zip(whole, beginning, strict=False)
        for one, other in zip(*pair, strict=True)
    )


def answer_counts(database: Database) -> dict[str, int]:
    query = """
        SELECT id, (SELECT count(*) FROM events WHERE session = id AND type = 'answer')
        FROM sessions
    """
    return dict(database.rows(query))


def contradictions(ours: Sequence[Record], theirs: Sequence[Record]) -> list[str]:
    """In words, the signs that these are two people. What was not recorded is no sign."""
    found = {}
    for here, there in product(ours, theirs):
        sides = here.listing.lesion_side, there.listing.lesion_side
        if len({*sides, "unknown"}) == 3:
            found["side"] = "the lesion side is {} here and {} there".format(*sides)
        if len({here.group, there.group, None}) == 3:
            found["group"] = f"the confirmed group is {here.group} here and {there.group} there"
        first, second = (datetime.fromisoformat(r.listing.started) for r in (here, there))
        days, one, other = (second - first).days, here.info.details, there.info.details
        if _disagree(one.age, other.age, days / _DAYS_IN_YEAR, _AGE_SLACK_YEARS):
            found["age"] = f"the age is {one.age} here and {other.age} there"
        if _disagree(one.days_since_stroke, other.days_since_stroke, days, _STROKE_SLACK_DAYS):
            found["stroke"] = "the days since the stroke point to different dates"
    return list(found.values())


def _disagree(first: int | None, second: int | None, passed: float, slack: float) -> bool:
    return first is not None and second is not None and abs(second - first - passed) > slack
