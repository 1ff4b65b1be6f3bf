"""The session's last page: thanks for the patient, and below them the result for the examiner."""

from bedside_app.display.examiner_pages import offer_key, what_is_left
from bedside_app.display.page import CAUTION, FAINT, SOFT, Page
from bedside_app.display.patient_pages import PatientPages
from bedside_app.domain.endings import advice_on_going_on
from bedside_app.domain.result import Result
from bedside_app.records.blinding import HIDDEN
from bedside_app.scoring.summary import describe_reliability, task_by_task
from bedside_app.session import Session

LEFT, WIDTH = -550, 1100
THANKS_Y, HEADING_Y, RESULT_Y, BOTTOM = -250, -130, -96, 255


def last_page(pages: PatientPages, session: Session) -> Page:
    """The result is in small type, because the patient may be facing this page."""
    keys = session.settings.examiner_keys
    page = pages.message("done", pages.language.screen.done, THANKS_Y)
    page.text("For the examiner", LEFT, HEADING_Y, 15, SOFT, align="left")
    page.box(0, HEADING_Y + 18, WIDTH, 1, FAINT)
    actions = {keys.go_on: "Finish", keys.panel: "Panel", keys.undo: "Undo answer"}
    notes = []
    if session.blind:
        page.paragraphs([HIDDEN], LEFT, RESULT_Y, 19, width=WIDTH, height=140)
    else:
        result = session.result()
        _draw_result(page, session, result)
        if advice := advice_on_going_on(result.ending, undecided=result.conclusion.is_unsettled):
            notes.append(advice)
    if session.outlook().can_go_on:
        actions[offer_key(session.settings)] = "Go on testing"
        remaining = "the tests that remain" if session.blind else what_is_left(session)
        notes.append(f"Going on means {remaining}.")
    page.footer(actions, notes)
    return page


def _draw_result(page: Page, session: Session, result: Result) -> None:
    headlines = [result.conclusion.headline]
    if result.change:
        headlines.append(result.change.headline)
    conditions = describe_reliability(result.reliability)
    details = [task_by_task(session.info, result.conclusion), conditions]
    alerts = [alert for alert in result.alerts if alert != conditions]
    y = page.paragraphs(headlines, LEFT, RESULT_Y, 19, width=WIDTH, height=140) + 14
    y = page.paragraphs(details, LEFT, y, 16, SOFT, width=WIDTH, height=100) + 14
    page.paragraphs(alerts, LEFT, y, 16, CAUTION, width=WIDTH, height=BOTTOM - y)
