"""Commands that run a session."""

from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from typer import Argument, Option

from bedside_app import display
from bedside_app.cli.option_groups import OptionGroup, with_option_groups
from bedside_app.cli.options import (
    Config,
    DataDir,
    LanguageChoice,
    Model,
    Protocol,
    Screen,
    Seed,
    TrackerName,
)
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import describe_side
from bedside_app.records.catalogue import find_session
from bedside_app.records.clock import clock_warning
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.workflows import lazy

Brief = Annotated[
    bool, Option("--brief", help="300 ms dots, for a patient who keeps looking at them.")
]
Mode = Annotated[str, Option(help="How the patient answers: keys, touch or card.")]
Loss = Annotated[str | None, Option(help="If known: none, left, right or both.")]


class _Details(NamedTuple):
    """One option for each field of `domain.info.Details`."""

    response_mode: Mode = "keys"
    age: int | None = None
    days_since_stroke: int | None = None
    field_loss: Loss = None
    neglect: Loss = None
    glasses: bool | None = None
    seizure_history: bool | None = None
    acuity: Annotated[str | None, Option(help="As you write it, such as 6/9.")] = None
    double_vision: bool | None = None
    aphasia: bool | None = None
    examiner: str | None = None


@with_option_groups
def run(
    patient: Annotated[str, Option(help="A pseudonym, never a name.")],
    lesion_side: Annotated[
        str | None,
        Option(help="left, right, bilateral, unknown or none. Required, except in a blind study."),
    ] = None,
    protocol: Protocol = "standard",
    minutes: Annotated[float | None, Option(help="Stop after about this long.")] = None,
    tasks: Annotated[
        list[str] | None,
        Option("--task", help="A task to give; repeat it for more.", show_default="all"),
    ] = None,
    brief: Brief = False,
    tracker: TrackerName = None,
    language: LanguageChoice = "en",
    *,
    details: Annotated[_Details, OptionGroup(_Details)],
    notes: str = "",
    screen: Screen = 0,
    seed: Seed = None,
    model: Model = None,
    norms: Annotated[Path | None, Option(help="A norms file.", show_default="the clinic's")] = None,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Run a session with a patient."""
    from bedside_app.cli.running import run_in_window

    folder = DataFolder.at(data_dir)
    if lesion_side is None and not folder.is_blind:
        raise BedsideError("Give --lesion-side: left, right, bilateral, unknown or none.")
    start = partial(
        lazy.sessions.start_session,
        folder,
        patient,
        "unknown" if lesion_side is None else lesion_side,
        protocol=protocol,
        budget_min=minutes,
        config=config,
        model=model,
        norms=norms,
        tasks=tasks or None,
        language=language,
        notes=notes,
        brief=brief,
        seed=seed,
        details=details._asdict(),
    )
    # A session that is not kept finds any mistake before a window opens or a record is made.
    draft = start(keep=False)
    print(f"Patient {draft.info.patient}: {describe_side(draft.info.lesion_side)}.", *draft.notices)
    with Database(folder.root) as database:
        if warning := clock_warning(database):
            typer.confirm(f"{warning} Begin anyway?", abort=True)
    if details.seizure_history:
        typer.confirm(lazy.sessions.SEIZURE_QUESTION, abort=True)
    run_in_window(
        folder, draft.info, lambda calibration: start(calibration=calibration), screen, tracker
    )


def resume(
    session: Annotated[
        str | None, Argument(help="A session or patient ID.", show_default="the latest unfinished")
    ] = None,
    response_mode: Annotated[
        str | None, Option(help="keys, touch or card.", show_default="as before")
    ] = None,
    tracker: TrackerName = None,
    screen: Screen = 0,
    data_dir: DataDir = None,
) -> None:
    """Go on with a session that was stopped or cut short."""
    from bedside_app.cli.running import run_in_window
    from bedside_app.records.locks import SessionLock

    with Database(data_dir) as database:
        folder, found = database.folder, find_session(database, session, resumable=True)
        if not found.resumable:
            raise BedsideError(
                f"Session {found.id} is {'simulated' if found.simulated else 'over'}."
            )
        with SessionLock(folder, found.id):  # It refuses a session that is open elsewhere.
            info = lazy.record.Record(database, found).info
    print(f"Patient {found.patient}, session {found.id}: {describe_side(found.lesion_side)}.")
    reopen = partial(lazy.sessions.resume_session, folder, found.id, response_mode)
    run_in_window(folder, info, reopen, screen, tracker)


def demo(
    protocol: Protocol = "standard",
    language: LanguageChoice = "en",
    terminal: Annotated[bool, Option("--terminal", help="Open no window.")] = False,
    screen: Screen = 0,
    seed: Seed = None,
    model: Model = None,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Watch a simulated patient sit a session, and get its report."""
    from bedside_app.cli.running import reporting_afterwards, run_in_terminal
    from bedside_app.research.simulation.responder import DEMO_PATIENT, demo_responder

    folder = DataFolder.at(data_dir)
    session = lazy.sessions.start_session(
        folder,
        DEMO_PATIENT,
        "right",
        protocol=protocol,
        config=config,
        model=model,
        seed=seed,
        language=language,
        simulated=True,
    )
    print("Demo: a simulated patient with a right occipito-parietal lesion.", *session.notices)
    respond = demo_responder(session)
    with reporting_afterwards(folder, [session]):
        if terminal or not display.has_display():
            run_in_terminal(session, respond)
        else:
            with display.open_window(session.settings, screen) as window:
                calibration = display.assumed_calibration(window)
                display.run_session(window, session, calibration, responder=respond)


def rehearse(
    protocol: Protocol = "standard",
    brief: Brief = False,
    tracker: TrackerName = None,
    response_mode: Mode = "keys",
    language: LanguageChoice = "en",
    screen: Screen = 0,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """A training run for the examiner. Nothing is stored."""
    from bedside_app.cli.running import run_in_window

    folder = DataFolder.at(data_dir)
    session = lazy.sessions.start_session(
        folder,
        "none (a training run: nothing is stored)",
        "right",
        protocol=protocol,
        config=config,
        details={"response_mode": response_mode},
        language=language,
        brief=brief,
        keep=False,
    )
    run_in_window(folder, session.info, lambda _: session, screen, tracker, keep=False)
