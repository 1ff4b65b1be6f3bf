"""A ward's records, with one patient for each kind of conclusion. Every answer is simulated.

No answer hangs on a random draw, and every deficit is plain, so that tuning cannot change a row.
"""

from datetime import datetime, timedelta
from itertools import count
from unittest import mock

from tests.support.findings import raised
from tests.support.patients import answer, start, wrong
from tests.support.stored import unsynced

_DETAILS = {"age": 71, "days_since_stroke": 12, "acuity": "6/9", "examiner": "JM"}


def visit(folder, patient, respond, *, days_ago=0, answers=10_000, stop=False, **options):
    """Stores a session, a screen unless another protocol is named, and gives its ID."""
    began = datetime.now().astimezone() - timedelta(days=days_ago)
    options = {"protocol": "screen", "details": _DETAILS} | options
    with (
        mock.patch("bedside_app.session.session.now", lambda: began.isoformat(timespec="seconds")),
        start(data_dir=folder, patient=patient, **options) as session,
    ):
        unsynced(session)
        answer(session, respond, answers)
        if stop:
            session.stop("tired")
    return session.id


healthy = raised(0.7, 0.7)


def _failing(condition):
    return lambda trial: wrong(trial) if condition(trial) else healthy(trial)


def _impaired_on(task, **factors):
    impaired = raised(**{"left": 0.7, "right": 0.7} | factors)
    return lambda trial: impaired(trial) if trial.task == task else healthy(trial)


def _neglecting_the_left():
    """Gets every third trial on the left wrong, whatever it shows."""
    on_the_left = count(1)
    return _failing(lambda trial: trial.field == "left" and next(on_the_left) % 3 == 0)


def fill_ward(folder, prefix="R"):
    def see(number, respond, **options):
        visit(folder, f"{prefix}-{number}", respond, **options)

    see("014", raised(5, 0.7), days_ago=42)
    see("014", raised(5, 0.7), days_ago=41, protocol="follow_up")
    see("021", raised(1000, 1000), days_ago=9, side="bilateral")
    see("022", wrong, days_ago=8)
    see("024", raised(1000, 0.7), days_ago=7)
    see("025", raised(0.7, 5), days_ago=6)
    see("026", healthy, days_ago=5, answers=12, stop=True)
    see("028", _neglecting_the_left(), days_ago=4, answers=250, stop=True)
    see("029", healthy, days_ago=3, answers=12)
    see("030", _failing(lambda trial: trial.field == "left"), days_ago=2)
    see("031", healthy, days_ago=1, side="left")
    see("032", healthy, days_ago=1, answers=90, stop=True)
    see("027", _impaired_on("discontinuity", right=6), side="left")
    see("014", healthy, protocol="follow_up", details=_DETAILS | {"days_since_stroke": 54})
