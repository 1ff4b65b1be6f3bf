"""A report's stamp: the JSON file that says what the report was written from.

Comparing a stamp with the records shows whether a new report is due, and why.
"""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from bedside_app import __version__
from bedside_app.records.digests import digest
from bedside_app.records.event_rows import PROGRESS_TYPES
from bedside_app.records.record import Record, load_record
from bedside_app.records.small_files import read_json
from bedside_app.report.conditions import date_and_time
from models.lesion.model import LesionModel

# Each source of a report, and the reason that a new report gives when that source has changed.
_REASONS = {
    "patient": "the patient ID was corrected",
    "side": "the lesion side was corrected",
    "date": "the date was corrected",
    "observations": "an observation was added",
    "log": "the session went on",
    "visits": "the patient’s earlier visits changed",
    "change": "the change since the last visit was worked out again",
    "revision": "its result was revised",
    "model": "it was rescored with another model",
    "software": "it was rescored with another version of Bedside",
}


class Stamp(BaseModel):
    version: Literal[1] = 1
    number: int
    issued: str
    sources: dict[str, str]  # a digest for each key of _REASONS
    rescored_with: LesionModel | None
    note: str
    provenance: str = ""
    contact: str = ""  # the clinic's, as it was then
    earlier_sessions: list[str] = []  # those that it shows, so that erasing one finds this report
    files: dict[str, str] = {}  # a digest for each, by name; Bedside 0.1.0 kept none

    def is_current(self, record: Record, rescore_with: LesionModel | None = None) -> bool:
        """Another model or version of Bedside counts as a change only when rescoring."""
        sources = source_digests(record, rescore_with or self.rescored_with, __version__)
        changed = _changed(self.sources, sources)
        return not changed if rescore_with else changed <= {"software", "model"}


def last_stamp(record: Record) -> Stamp | None:
    paths = record.database.folder.reports(record.listing.id).glob("report-*.json")
    if latest := max(paths, key=_in_numeric_order, default=None):
        remedy = "Update Bedside, or move that folder aside to issue the report afresh."
        return read_json(latest, Stamp, remedy)
    return None


def earlier_records(record: Record) -> list[Record]:
    """The patient's earlier sessions that scored anything, oldest first."""
    return [load_record(record.database, visit.id) for visit in reversed(record.earlier_visits)]


def source_digests(record: Record, model: LesionModel | None, software: str) -> dict[str, str]:
    """A digest of each thing that the report is written from, other than Bedside's wording."""
    sources: dict[str, object] = {
        "patient": record.listing.patient,
        "side": record.listing.lesion_side,
        "log": (_steps_logged(record), record.listing.ending, record.calibrations),
        "visits": [
            (each.listing.id, _steps_logged(each), *_corrected_date(each))
            for each in earlier_records(record)
        ],
        "model": (model or record.info.model).model_dump(
            mode="json", exclude_defaults=True, exclude={"version"}
        ),
        "software": software,
    }
    # Older stamps lack these keys. Leaving out the empty ones keeps those stamps current.
    optional = {
        "date": _corrected_date(record),
        "observations": list(map(tuple, record.observations)),
        "change": record.result.change and record.result.change.to_dict(),
        "revision": record.result.revision,
    }
    sources |= {key: value for key, value in optional.items() if value}
    return {key: digest(value) for key, value in sources.items()}


def provenance(record: Record, stamp: Stamp, last: Stamp | None) -> str:
    """The notice at the top of page 1: which report this one replaces and why, and any doubt."""
    sentences = []
    changed = _changed(last.sources, stamp.sources) if last else set()
    if len(changed) > 1:
        changed.discard("change")  # any other reason explains that one too
    if last:
        reasons = " and ".join(reason for key, reason in _REASONS.items() if key in changed)
        sentences.append(
            f"This report replaces report {last.number} of {date_and_time(last.issued)}, because "
            f"{reasons or 'a file of that report is missing or damaged'}."
        )
    if stamp.rescored_with not in (None, record.info.model) and "model" not in changed:
        sentences.append("It is rescored with another model than the session’s own.")
    if any(each.listing.date_in_doubt for each in (*earlier_records(record), record)):
        sentences.append(
            "A date here is in doubt, because the computer’s clock was behind the records. Visits "
            "are in the order in which they were recorded."
        )
    return " ".join(sentences)


def _in_numeric_order(path: Path) -> tuple[int, str]:
    return len(path.name), path.name


def _changed(old: dict[str, str], new: dict[str, str]) -> set[str]:
    return {key for key in old | new if old.get(key) != new.get(key)}


def _corrected_date(record: Record) -> list[str]:
    """The latest correction of the session's date, or an empty list."""
    return [each.new for each in record.corrections if each.what == "started"][-1:]


def _steps_logged(record: Record) -> int:
    """The log only grows, so a count is enough. Opening or correcting a session is not a step."""
    query = f"SELECT count(*) FROM events WHERE session = ? AND type IN {PROGRESS_TYPES}"
    return int(record.database.rows(query, record.listing.id)[0][0])
