"""Who was tested and how, in sentences. What was not recorded is never said to be absent."""

from collections.abc import Sequence
from typing import Any

from bedside_app import __version__
from bedside_app.domain.events import answers, calibrations, stop_reason
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import Ending
from bedside_app.domain.result import Score
from bedside_app.report.visits import Visit
from bedside_app.report.words import clip, count

_ENDINGS: dict[Ending | None, str] = {
    None: "left unfinished",
    "stopped": "stopped by the examiner",
    "settled": "ended once more trials would add little",
    "budget": "ended when its time was up",
    "finished": "run to its end",
}
_MODES = {"keys": "keys", "touch": "touch or click", "card": "pointing at a card"}


def when(timestamp: str) -> str:
    return timestamp[:16].replace("T", " ")


def patient(info: SessionInfo) -> str:
    details = info.details
    facts = {
        "Age": details.age,
        "Days since stroke": details.days_since_stroke,
        "Known field loss": details.field_loss,
        "Known neglect": details.neglect,
    }
    return " ".join(f"{name}: {value}." for name, value in facts.items() if value is not None)


def course(visit: Visit) -> str:
    info, ending, trials = visit.info, visit.result.ending, answers(visit.events)
    ended = _ENDINGS.get(ending, "ended early")
    if ending == "stopped" and (reason := clip(stop_reason(visit.events) or "", 80)):
        ended += f" ({reason})"
    modes = dict.fromkeys(trial.mode for trial in trials if trial.mode)
    answered = " and ".join(_MODES[mode] for mode in modes or [info.details.response_mode])
    glasses = {True: "with glasses", False: "without glasses", None: "glasses not recorded"}
    return (
        f"{info.protocol.capitalize()} protocol, {ended}; {count(len(trials), 'trial')}. "
        f"Answers by {answered}; {glasses[info.details.glasses]}."
        + " History of seizures."
        * bool(info.details.seizure_history)
    )


def reliability(tests: Sequence[Score], *, brief: bool = False) -> str:
    errors, controls, breaks, repeats = (
        sum(getattr(test, name) for test in tests)
        for name in ("control_errors", "control_trials", "fixation_breaks", "repeated_trials")
    )
    if brief:
        return f"Control errors {errors}/{controls}, fixation breaks {breaks}, repeats {repeats}."
    return (
        f"Errors on control trials: {errors} of {controls}. Fixation breaks seen by the examiner: "
        f"{breaks}. Trials repeated for other reasons: {repeats}."
    )


def setup(visit: Visit) -> str:
    info, stimulus = visit.info, visit.info.settings.stimulus
    screens = list(dict.fromkeys(map(_screen, calibrations(info.calibration, visit.events))))
    screen = "; then ".join(screens[:3]) + "; and others" * (len(screens) > 3)
    model = "reference model" if info.model.basis == "simulated" else "clinic’s model"
    return (
        f"Screen: {screen or 'no calibration recorded'}. Aperture {stimulus.aperture_deg:g}°, "
        f"centred {stimulus.eccentricity_deg:g}° from fixation. Tested with Bedside "
        f"{info.software}, reported with {__version__}; {model} of {info.model.date}."
    )


def _screen(calibration: dict[str, Any]) -> str:
    if calibration.get("assumed") or not {"px_per_cm", "distance_cm", "date"} <= set(calibration):
        return "size and distance assumed, not measured"
    return "{px_per_cm:.1f} px/cm at {distance_cm:g} cm, calibrated {date}".format(**calibration)
