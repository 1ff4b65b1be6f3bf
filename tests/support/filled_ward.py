"""A ward's records, with one patient for each kind of conclusion. Every answer is simulated.

No answer depends on a random draw, and every deficit is plain, so that tuning cannot change a row.
"""

from datetime import datetime, timedelta
from itertools import count, islice
from unittest import mock

from tests.support.findings import failing, raised
from tests.support.patients import start, wrong
from tests.support.stored import unsynced

_DETAILS = {"age": 71, "days_since_stroke": 12, "acuity": "6/9", "examiner": "JM"}


def visit(folder, patient, respond, *, days_ago=0, answers=10_000, stop=False, **options):
    """Stores a session, a screen unless another protocol is named, and gives its ID.

    Where `respond` gives no choice, the patient says that they saw nothing.
    """
    began = datetime.now().astimezone() - timedelta(days=days_ago)
    options = {"protocol": "screen", "details": _DETAILS} | options
    with (
        mock.patch("bedside_app.session.session.now", lambda: began.isoformat(timespec="seconds")),
        start(data_dir=folder, patient=patient, **options) as session,
    ):
        unsynced(session)
        for trial in islice(iter(session.next_trial, None), answers):
            session.answer(choice) if (choice := respond(trial)) else session.saw_nothing()
        if stop:
            session.stop("tired")
    return session.id


healthy = raised(0.7, 0.7)


def _impaired_on(task, **factors):
    impaired = raised(**{"left": 0.7, "right": 0.7} | factors)
    return lambda trial: impaired(trial) if trial.task == task else healthy(trial)


def neglecting_the_left():
    on_the_left = count(1)
    return lambda trial: (
        None if trial.field == "left" and next(on_the_left) % 4 == 0 else healthy(trial)
    )


def fill_ward(folder, prefix="R"):
    def see(number, respond, **options):
        visit(folder, f"{prefix}-{number}", respond, **options)

    measured_in_full = {
        "protocol": "standard",
        "tasks": ["coherence"],
    }  # so that it is graded severe
    see("014", raised(3.5, 0.7), days_ago=42)
    see("014", raised(3.5, 0.7), days_ago=41, protocol="follow_up")
    see("021", raised(1000, 1000), days_ago=9, side="bilateral", **measured_in_full)
    see("022", wrong, days_ago=8)
    see("024", raised(1000, 0.7), days_ago=7, **measured_in_full)
    see("025", raised(0.5, 3), days_ago=6)
    see("026", healthy, days_ago=5, answers=4, stop=True)
    see("028", neglecting_the_left(), days_ago=4)
    see("029", healthy, days_ago=3, answers=4)
    see("030", failing(lambda trial: trial.field == "left"), days_ago=2)
    see("031", healthy, days_ago=1, side="left")
    see("032", healthy, days_ago=1, answers=45, stop=True)
    see("027", _impaired_on("discontinuity", right=4), side="left")
    see("014", healthy, protocol="follow_up", details=_DETAILS | {"days_since_stroke": 54})
