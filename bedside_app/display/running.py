"""Runs a session in the window, for a real patient or for the demo."""

from collections.abc import Callable

from bedside_app.display.demo import DemoRunner
from bedside_app.display.keys import Interrupted
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.runner import Runner
from bedside_app.display.tracking import Tracker
from bedside_app.display.window import Window
from bedside_app.domain.calibration import Calibration
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import FIELDS
from bedside_app.rendering.fonts import require_font
from bedside_app.session import Session, Trial


def run_session(
    window: Window,
    session: Session,
    calibration: Calibration,
    *,
    responder: Callable[[Trial], str] | None = None,
    abridged: bool = True,
    tracker: Tracker | None = None,
) -> bool:
    """Runs until the session ends or is stopped. True if that was to begin again with brief dots.

    With a `responder`, the pages advance by themselves and, if `abridged`, only the first
    trials of each test are shown. If the screens change, or their timing keeps failing, this
    raises BedsideError, and the session can be resumed.
    """
    if calibration.assumed and not (responder or session.info.simulated):
        raise BedsideError("A real session needs a calibrated screen. Run `bedside calibrate`.")
    if misfit := calibration.misfit(session.settings):
        raise BedsideError(misfit)
    pages = PatientPages(
        settings=session.settings,
        language=session.info.wording(),
        calibration=calibration,
        mode=session.response_mode,
        lost_sides=frozenset(filter(session.info.details.has_known_loss, FIELDS)),
        banner=_banner(session, calibration, responder is not None, abridged),
    )
    require_font(pages.language)
    if responder:
        runner: Runner = DemoRunner(window, session, pages, responder, abridged)
    else:
        runner = Runner(window, session, pages, tracker)
    try:
        runner.run()
    except Interrupted as interruption:
        session.stop(str(interruption))
    return runner.brief_offer.accepted


def _banner(session: Session, calibration: Calibration, demo: bool, abridged: bool) -> str | None:
    if not (demo or session.info.simulated):
        return None
    parts = [
        "Demo with a simulated patient" if demo else "Simulated session: not a patient’s record"
    ]
    if demo and abridged:
        parts.append("a few trials of each test are shown")
    if calibration.assumed:
        parts.append("sizes are not calibrated")
    return "  ·  ".join(parts)
