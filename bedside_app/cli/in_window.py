"""Gives a session in the patient's window, and then prints its result."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from bedside_app import display
from bedside_app.cli.results import print_result
from bedside_app.display.tracking import TrackerChoice
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.info import SessionInfo
from bedside_app.records.blinding import HIDDEN
from bedside_app.records.folder import DataFolder
from bedside_app.rendering.fonts import require_font
from bedside_app.session import Session
from bedside_app.workflows.sitting import begin_again_briefly, report_on


def sit(
    folder: DataFolder,
    info: SessionInfo,
    open_session: Callable[[dict[str, object]], Session],
    screen: int,
    tracker: str | None,
    *,
    keep: bool = True,
) -> None:
    """`open_session` is called with the calibration, so nothing is stored until there is one."""
    require_font(info.wording())
    # The stack is left last, so the window has closed by the time that the report is made.
    with ExitStack() as afterwards:
        opened = None
        if tracker is not None:
            opened = afterwards.enter_context(closing(TrackerChoice.parse(tracker).open()))
        with display.open_window(info.settings, screen) as window:
            calibration = display.ensure_calibration(window, folder)
            if calibration is None:
                raise BedsideError(
                    "The screen or the viewing distance was not confirmed, so the session did not "
                    "begin."
                )
            sessions = [open_session(calibration.to_dict())]
            afterwards.enter_context(concluding(folder, sessions, keep=keep))
            while display.run_session(window, sessions[-1], calibration, tracker=opened):
                data_dir = folder.root if keep else None
                sessions.append(begin_again_briefly(sessions[-1], data_dir, calibration))


@contextmanager
def concluding(folder: DataFolder, sessions: list[Session], *, keep: bool = True) -> Iterator[None]:
    """Leaves a report on each session and prints the last one's result, however that one ends."""
    try:
        yield
    except KeyboardInterrupt:
        sessions[-1].stop("Ctrl-C")
    finally:
        # A second, impatient Ctrl-C must not cost the report, nor a closed terminal either.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for session in sessions:
            session.close()
        if sessions[-1].blind:
            print(f"The session is stored. {HIDDEN}")
        else:
            _report(folder, sessions, keep=keep)


def _report(folder: DataFolder, sessions: list[Session], *, keep: bool) -> None:
    try:
        reports = [report_on(folder, session.id) for session in sessions if keep]
    finally:
        print_result(sessions[-1])
    print(f"Report: {reports[-1]}" if keep else "Nothing was stored.")
