"""The examiner's panel. It may be within the patient's sight, so it never shows the next trial."""

from bedside_app.display import gaze_map
from bedside_app.display.examiner_pages import LEFT, RIGHT, advice, what_is_left
from bedside_app.display.gaze_map import GazeMap
from bedside_app.display.page import ACCENT, CAUTION, FAINT, PLAIN, SOFT, WASH, Page
from bedside_app.domain.names import FIELDS, contralesional_field, describe_side
from bedside_app.domain.result import Result
from bedside_app.domain.wording import count
from bedside_app.records.blinding import HIDDEN
from bedside_app.rendering.shaping import isolated
from bedside_app.scoring.summary import TASK_FINDINGS, describe_reliability, describe_score, percent
from bedside_app.session import Session

WIDTH = RIGHT - LEFT
BUTTONS_Y = 346
TABLE_Y, NOTES_Y = -128, 164
FIELD_X, FIELD_WIDTH, TABLE_RIGHT = {"left": -440, "right": -140}, 285, 160
MAX_GROUPS = 4


def draw_panel(page: Page, session: Session, gaze: GazeMap | None) -> None:
    """The conclusion and the testing conditions first, and then the thresholds behind them."""
    info = session.info
    about = f"Patient {isolated(info.patient)}: {describe_side(info.lesion_side)}"
    page.paragraphs([about], LEFT, -357, 16, SOFT, width=760, height=44, centred=True)
    page.text(what_is_left(session), RIGHT, -335, 16, ACCENT, align="right")
    page.box(0, -234, WIDTH + 32, 148, WASH, radius=14)
    headline = HIDDEN if session.blind else session.result().conclusion.headline
    page.paragraphs([headline], LEFT, -298, 28, width=WIDTH, height=78, centred=True)
    notes = [] if session.blind else _draw_result(page, session, session.result())
    notes += advice(session.outlook(), session.settings)
    width = WIDTH - gaze_map.WIDTH - 20 if gaze else WIDTH
    page.paragraphs(notes, LEFT, NOTES_Y, 16, CAUTION, width=width, height=BUTTONS_Y - 34 - NOTES_Y)
    if gaze:
        gaze.draw(page)


def _draw_result(page: Page, session: Session, result: Result) -> list[str]:
    """Draws all of the result but its headline, and returns the notes that belong below it."""
    conditions = describe_reliability(result.reliability)
    ink = CAUTION if result.reliability.in_doubt else PLAIN
    page.paragraphs([conditions], LEFT, -220, 18, ink, width=WIDTH - 230, height=50, centred=True)
    breaks = sum(test.fixation_breaks for test in result.tests)
    page.text(f"Fixation breaks: {breaks}", RIGHT, -195, 18, align="right")
    _draw_thresholds(page, session, result)
    _draw_lesion_groups(page, result)
    notes = [alert for alert in result.alerts if alert != conditions]
    if result.change:
        notes.append(result.change.headline)
    return notes


def _draw_heading(page: Page, left: float, right: float, titles: dict[str, float]) -> None:
    for title, x in titles.items():
        page.text(title, x, TABLE_Y, 14, SOFT, align="left")
    page.box((left + right) / 2, TABLE_Y + 17, right - left, 1, FAINT)


def _draw_thresholds(page: Page, session: Session, result: Result) -> None:
    tasks, contra = session.settings.tasks, contralesional_field(session.info.lesion_side)
    fields = {
        f"{field.title()} field{', contralesional' if field == contra else ''}": FIELD_X[field]
        for field in FIELDS
    }
    _draw_heading(page, LEFT, TABLE_RIGHT, {"Threshold (95% interval)": LEFT, **fields})
    pitch = min(43, 258 / len(tasks))
    rows = {name: TABLE_Y + 36 + row * pitch for row, name in enumerate(tasks)}
    under_way = {slot.task for slot in session.tests_under_way}
    for name, y in rows.items():
        ink = ACCENT if name in under_way else PLAIN
        page.text(tasks[name].title, LEFT, y, 16, ink, align="left")
        if (finding := result.conclusion.tasks.get(name, "not_done")) != "not_done":
            page.text(TASK_FINDINGS[finding], LEFT, y + 18, 12, SOFT, align="left")
        if name in under_way:
            page.text("▸", LEFT - 14, y, 16, ink)
    for score in result.tests:
        x, y = FIELD_X[score.field], rows[score.task]
        if score.status == "not_reached":
            page.text("–", x, y, 16, FAINT, align="left")
            continue
        words, ink = describe_score(score, tasks[score.task]), PLAIN if score.scored else CAUTION
        page.paragraphs([words], x, y - 11, 16, ink, width=FIELD_WIDTH, height=22)
        if score.trials:
            page.text(count(score.trials, "trial"), x, y + 18, 12, SOFT, align="left")


def _draw_lesion_groups(page: Page, result: Result) -> None:
    left = TABLE_RIGHT + 45
    width, y = RIGHT - left, TABLE_Y + 36.0
    _draw_heading(page, left, RIGHT, {"Lesion group, from the tests so far": left})
    if (prediction := result.prediction) is None:
        why = f"No prediction. {result.no_prediction}"
        page.paragraphs([why], left, y - 11, 15, SOFT, width=width, height=200)
        return
    for finding in prediction.findings[:MAX_GROUPS]:
        page.text(percent(finding.probability), RIGHT, y, 15, align="right")
        page.paragraphs(
            [finding.label], left, y - 15, 15, width=width - 85, height=30, centred=True
        )
        page.box(left + width / 2, y + 18, width, 5, WASH)
        filled = round(width * finding.probability)
        page.box(left + filled / 2, y + 18, filled, 5, ACCENT)
        y += 42
    notes = [prediction.basis]
    if prediction.resembles_no_group:
        notes.insert(0, "This profile resembles none of the model’s groups.")
    if others := prediction.findings[MAX_GROUPS:]:
        rest = percent(sum(finding.probability for finding in others))
        notes.insert(0, f"{len(others)} more, together {rest}.")
    page.paragraphs(notes, left, y - 12, 14, CAUTION, width=width, height=NOTES_Y - y + 4)
