"""Runs a session, in the patient's window or in the terminal, and then prints its result."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from bedside_app import display
from bedside_app.cli.output import print_columns
from bedside_app.display.tracking import TrackerChoice
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.info import SessionInfo
from bedside_app.records.blinding import HIDDEN
from bedside_app.records.folder import DataFolder
from bedside_app.rendering.fonts import require_font
from bedside_app.research.simulation.responder import Responder
from bedside_app.scoring.omissions import describe_misses
from bedside_app.scoring.summary import describe_reliability, describe_score, percent
from bedside_app.session import Session
from bedside_app.workflows.sessions import restart_with_brief_dots, write_report


def run_in_window(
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
        eye_tracker = None
        if tracker is not None:
            eye_tracker = afterwards.enter_context(closing(TrackerChoice.parse(tracker).open()))
        with display.open_window(info.settings, screen) as window:
            calibration = display.ensure_calibration(window, folder)
            if calibration is None:
                raise BedsideError(
                    "The screen or the viewing distance was not confirmed, so the session did not "
                    "begin."
                )
            sessions = [open_session(calibration.to_dict())]
            afterwards.enter_context(reporting_afterwards(folder, sessions, keep=keep))
            while display.run_session(window, sessions[-1], calibration, tracker=eye_tracker):
                data_dir = folder.root if keep else None
                sessions.append(restart_with_brief_dots(sessions[-1], data_dir, calibration))


@contextmanager
def reporting_afterwards(
    folder: DataFolder, sessions: list[Session], *, keep: bool = True
) -> Iterator[None]:
    """Writes each session's report and prints the last one's result, however the block ends.

    The block may add to `sessions`, as when the examiner starts again with brief dots.
    """
    try:
        yield
    except KeyboardInterrupt:
        sessions[-1].stop("Ctrl-C")
    finally:
        # A second, impatient Ctrl-C must not interrupt the report.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for session in sessions:
            session.close()
        if sessions[-1].blind:
            print(f"The session is stored. {HIDDEN}")
        else:
            _report(folder, sessions, keep=keep)


def _report(folder: DataFolder, sessions: list[Session], *, keep: bool) -> None:
    # The reports come first, because printing fails if the terminal has been closed.
    try:
        reports = [write_report(folder, session.id) for session in sessions if keep]
    finally:
        _print_result(sessions[-1])
    print(f"Report: {reports[-1]}" if keep else "Nothing was stored.")


def _print_result(session: Session) -> None:
    result, tasks = session.result(), session.settings.tasks
    headline, *details = result.summary
    first = [headline]
    if result.change:
        first.append(result.change.headline)
    conditions = describe_reliability(result.reliability)
    if result.reliability.grade and conditions not in result.alerts:
        first.append(conditions)
    print("", *first, *result.alerts, "", sep="\n")
    rows = [
        (test.test, test.field, describe_score(test, tasks[test.task]), str(test.trials))
        for test in result.tests
        if test.status != "not_reached"
    ]
    if rows:
        print_columns(("Test", "Field", "Threshold (95% interval)", "Trials"), rows)
        print()
    for field, omissions in result.omissions.items():
        if misses := describe_misses(omissions):
            print(f"On the {field}, the patient {misses}.")
    print(*(line for line in details if line not in result.alerts), sep="\n")


def run_in_terminal(session: Session, respond: Responder) -> None:
    """Runs a session on a simulated patient, and prints a line as each test ends."""
    print(f"{'Test':<21} {'Threshold (95% interval)':<36} Lesion group so far")
    while (trial := session.next_trial()) is not None:
        before = session.tests_under_way
        session.answer(respond(trial))
        for slot in (slot for slot in before if slot not in session.tests_under_way):
            result = session.result()
            [test] = [test for test in result.tests if test.slot == slot]
            line = f"{test.test:<21} {describe_score(test, session.settings.tasks[test.task]):<36}"
            if result.prediction:
                best = result.prediction.findings[0]
                line += f" {best.label}, {percent(best.probability)}"
            print(line, flush=True)
