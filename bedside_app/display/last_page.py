"""The session's last page: thanks for the patient, and below them the result for the examiner."""

from bedside_app.display.commands import offer_key
from bedside_app.display.examiner_pages import what_is_left
from bedside_app.display.page import CAUTION, FAINT, PLAIN, SOFT, Page
from bedside_app.display.patient_pages import PatientPages
from bedside_app.domain.endings import advice_on_going_on
from bedside_app.domain.result import Result
from bedside_app.records.blinding import HIDDEN
from bedside_app.scoring.summary import describe_reliability, task_by_task
from bedside_app.session import Session

LEFT, WIDTH = -550, 1100
THANKS_Y, HEADING_Y, BOTTOM = -250, -130, 255


def last_page(pages: PatientPages, session: Session) -> Page:
    """The result is in small type, because the patient may be facing this page."""
    keys = session.settings.examiner_keys
    page = pages.message("done", pages.language.screen.done, THANKS_Y)
    page.text("For the examiner", LEFT, HEADING_Y, 15, SOFT, align="left")
    page.box(0, HEADING_Y + 18, WIDTH, 1, FAINT)
    if session.blind:
        page.paragraphs([HIDDEN], LEFT, HEADING_Y + 34, 19, width=WIDTH, height=140)
    else:
        _draw_result(page, session, session.result())

    actions = {keys.go_on: "Finish", keys.panel: "Panel", keys.undo: "Undo answer"}
    notes = [why] if not session.blind and (why := _why_ended(session.result())) else []
    if session.outlook().can_go_on:
        actions[offer_key(session.settings)] = "Go on testing"
        notes.append(f"Going on means {what_is_left(session)}.")
    return pages.with_examiner_keys(page, actions, notes)


def _draw_result(page: Page, session: Session, result: Result) -> None:
    headlines = [result.conclusion.headline]
    if result.change:
        headlines.append(result.change.headline)
    conditions = describe_reliability(result.reliability)
    y = HEADING_Y + 34.0
    for texts, size, ink, height in (
        (headlines, 19, PLAIN, 140),
        ([task_by_task(session.info, result.conclusion), conditions], 16, SOFT, 100),
    ):
        y = page.paragraphs(texts, LEFT, y, size, ink, width=WIDTH, height=height) + 14
    alerts = [alert for alert in result.alerts if alert != conditions]
    page.paragraphs(alerts, LEFT, y, 16, CAUTION, width=WIDTH, height=BOTTOM - y)


def _why_ended(result: Result) -> str | None:
    return advice_on_going_on(result.ending, undecided=result.conclusion.is_unsettled)
