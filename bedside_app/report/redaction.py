"""Findings without typed text, for a report that leaves the clinic."""

from dataclasses import replace

from bedside_app.domain.events import Stopped
from bedside_app.report.findings import Findings


def without_typed_text(findings: Findings) -> Findings:
    """The patient's ID stays. Nothing typed at an earlier visit is ever shown."""
    visit = findings.visit
    details = visit.info.details.model_copy(update={"examiner": None, "acuity": None})
    tests = [
        test.model_copy(update={"reason": ""}) if test.status == "skipped" else test
        for test in visit.result.tests
    ]
    bare = replace(
        visit,
        info=visit.info.model_copy(update={"notes": "", "details": details}),
        result=visit.result.model_copy(update={"tests": tests}),
        events=[Stopped(e.at) if isinstance(e, Stopped) else e for e in visit.events],
        observations=(),
    )
    return replace(findings, visit=bare)
