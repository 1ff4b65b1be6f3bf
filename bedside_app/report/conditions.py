"""Who was tested and how, in sentences. What was not recorded is never said to be absent."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from bedside_app import __version__
from bedside_app.domain.endings import describe_ending
from bedside_app.domain.events import Answered, Event, Resumed, calibrations, stop_reason
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import LesionSide, describe_side
from bedside_app.domain.result import Score
from bedside_app.domain.wording import count
from bedside_app.report.visits import Visit
from bedside_app.report.words import clip, typed

_LESIONS: dict[LesionSide, str] = {
    "left": "Left-hemisphere lesion",
    "right": "Right-hemisphere lesion",
    "bilateral": "Lesions in both hemispheres",
    "unknown": "Lesion side unknown",
    "none": "No lesion",
}
_YES_NO: dict[bool | None, str] = {True: "yes", False: "no"}
_MODES = {"keys": "keys", "touch": "touch or click", "card": "pointing at a card"}


def date_and_time(timestamp: str) -> str:
    return timestamp[:16].replace("T", " ")


def describe_lesion(info: SessionInfo) -> str:
    return _LESIONS[info.lesion_side]


def patient(info: SessionInfo) -> str:
    """The lesion, and each detail that the examiner entered, on one line."""
    details = info.details
    facts = {
        "Age": details.age,
        "Days since stroke": details.days_since_stroke,
        "Known field loss": details.field_loss,
        "Known neglect": details.neglect,
        "Acuity": typed(details.acuity or "") or None,
        "Glasses": _YES_NO.get(details.glasses),
        "Double vision": _YES_NO.get(details.double_vision),
        "Aphasia": _YES_NO.get(details.aphasia),
        "Past seizures": _YES_NO.get(details.seizure_history),
    }
    known = (f"{name}: {value}" for name, value in facts.items() if value is not None)
    return " · ".join([describe_lesion(info), *known])


def describe_protocol(info: SessionInfo) -> str:
    name = f"{info.protocol.replace('_', '-')} protocol"
    interval_ms = 1000 * info.settings.stimulus.interval_s
    return f"{name} with brief dots ({interval_ms:.0f} ms)" if info.brief else name


def describe_course(visit: Visit) -> str:
    ending = visit.result.ending
    ended = describe_ending(ending)
    if ending == "stopped" and (reason := clip(stop_reason(visit.events) or "", 80)):
        ended += f" ({typed(reason)})"
    return f"{describe_protocol(visit.info).capitalize()}, {ended}."


def testing_time(visit: Visit) -> str:
    """An estimate from the number of trials. `clock_minutes` is the time that really passed."""
    minutes = round(visit.result.minutes)
    return f"about {count(minutes, 'minute')}" if minutes else "under a minute"


def describe_duration(visit: Visit) -> str:
    given = count(len(visit.answers), "answer")
    sentence = f"{testing_time(visit).capitalize()} of testing, reckoned from the trials ({given})"
    if minutes := round(clock_minutes(visit.events)):
        sentence += f"; {count(minutes, 'minute')} by the clock from first answer to last"
    return f"{sentence}."


def clock_minutes(events: Sequence[Event]) -> float:
    """From the first answer to the last, less any time for which the session was closed."""
    sittings: list[list[datetime]] = [[]]
    for event in events:
        if isinstance(event, Resumed):
            sittings.append([])
        elif isinstance(event, Answered):
            sittings[-1].append(datetime.fromisoformat(event.at))
    return sum((max(times) - min(times)).total_seconds() for times in sittings if times) / 60


def describe_answering(visit: Visit) -> str:
    info = visit.info
    modes = dict.fromkeys(answer.mode for answer in visit.answers if answer.mode)
    answered = " and ".join(_MODES[mode] for mode in modes or [info.details.response_mode])
    fields = "mixed, so no trial’s side could be foreseen" if info.mixed else "tested one at a time"
    side = describe_side(info.lesion_side)
    return f"Lesion: {side}. The fields were {fields}. Answers were by {answered}."


def describe_checks(tests: Sequence[Score], *, short: bool = False) -> str:
    errors = sum(test.control_errors for test in tests)
    controls = sum(test.control_trials for test in tests)
    breaks = sum(test.fixation_breaks for test in tests)
    repeats = sum(test.repeated_trials for test in tests)
    if short:
        return f"Control errors {errors}/{controls}, fixation breaks {breaks}, repeats {repeats}."
    return (
        f"Errors on control trials: {errors} of {controls}. Fixation breaks: "
        f"{breaks}. Trials repeated for other reasons: {repeats}."
    )


def describe_setup(visit: Visit, *, with_dates: bool) -> str:
    info, stimulus = visit.info, visit.info.settings.stimulus
    used = calibrations(info.calibration, visit.events)
    screens = list(dict.fromkeys(_screen(each, with_dates) for each in used))
    screen = "; then ".join(screens[:3]) + ("; and others" if len(screens) > 3 else "")
    model = "reference model" if info.model.basis == "simulated" else "clinic’s model"
    if with_dates:
        model += f" of {info.model.date}"
    return (
        f"Screen: {screen or 'no calibration recorded'}. Aperture {stimulus.aperture_deg:g}°, "
        f"centred {stimulus.eccentricity_deg:g}° from fixation. Tested with Bedside "
        f"{info.software}, reported with {__version__}; {model}."
    )


def _screen(calibration: dict[str, Any], with_date: bool) -> str:
    if calibration.get("assumed") or not {"px_per_cm", "distance_cm", "date"} <= set(calibration):
        return "size and distance assumed, not measured"
    measures = f"{calibration['px_per_cm']:.1f} px/cm at {calibration['distance_cm']:g} cm"
    return f"{measures}, calibrated {calibration['date']}" if with_date else measures
