"""People for a study, made to order: one short real session, with its result rewritten."""

from datetime import datetime, timedelta
from functools import cache

from bedside_app.domain.info import Details
from bedside_app.domain.result import Conclusion, Ratio
from bedside_app.domain.settings import load_settings
from bedside_app.research.study.participants import Participant, Visit
from tests.support.patients import start


@cache
def _stopped(interval_s):
    settings = load_settings({"stimulus": {"interval_s": interval_s}})
    session = start(protocol="screen", config=settings)
    session.stop()
    return session


def visit(
    code="fields_alike",
    *,
    day=0,
    examiner=None,
    protocol="screen",
    interval_s=1,
    ratio=None,
    tests=None,
    **changes,
):
    """`tests` maps a name such as `coherence_left` to a threshold, or to a status without one.

    The code None makes a session that is still open.
    """

    def rewritten(score):
        given = (tests or {}).get(f"{score.task}_{score.field}", score.status)
        is_status = isinstance(given, str)
        update = {"status": given} if is_status else {"status": "partial", "threshold": given}
        return score.model_copy(update=update)

    session = _stopped(interval_s)
    ratios = {"coherence": Ratio(ratio=ratio, low=ratio / 2, high=ratio * 2)} if ratio else {}
    changes |= {
        "conclusion": code and Conclusion(code=code, headline="", task_ratios=ratios),
        "tests": list(map(rewritten, session.result().tests)),
    }
    about = {"protocol": protocol, "details": Details(examiner=examiner)}
    return Visit(
        info=session.info.model_copy(update=about),
        result=code and session.result().model_copy(update=changes),
        started=datetime(2026, 3, 1, 10) + timedelta(days=day),
        clock_minutes=5,
    )


def person(*visits, field=None, group=None, patient="007"):
    return Participant(
        patient=patient, visits=visits or [visit()], affected_field=field, group=group
    )
