"""A ward's records, with one patient for each kind of conclusion. Every answer is simulated."""

from datetime import datetime, timedelta
from unittest import mock

from tests.support.patients import answer, attentive, guessing_when, start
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


def _left_motion(trial):
    return trial.field == "left" and trial.kind != "control"


def fill_ward(folder, prefix="R"):
    def see(number, respond, **options):
        visit(folder, f"{prefix}-{number}", respond, **options)

    for days_ago, deficit in ((42, 6), (21, 4)):
        details = _DETAILS | {"days_since_stroke": 54 - days_ago}
        see("014", attentive(days_ago, contra=deficit), days_ago=days_ago, details=details)
    see("021", attentive(4, contra=9, ipsi=9, scatter=False), days_ago=9, side="bilateral")
    see("022", guessing_when(lambda trial: True, 5), days_ago=8)
    see("024", guessing_when(_left_motion, 13), days_ago=7)
    see("025", attentive(6, ipsi=5), days_ago=6)
    see("026", attentive(7), days_ago=3, answers=30, stop=True)
    see("027", attentive(8, contra=4, side="left"), days_ago=2, side="left")
    see("029", attentive(9), days_ago=1, answers=20)
    see("030", guessing_when(lambda trial: trial.field == "left", 10), days_ago=1)
    see("031", attentive(11, scatter=False), side="left")
    see("014", attentive(12, contra=3), details=_DETAILS | {"days_since_stroke": 54})
