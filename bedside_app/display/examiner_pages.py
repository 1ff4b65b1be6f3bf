"""The pages meant for the examiner: the start, the panel and the questions."""

from collections.abc import Mapping, Sequence

from bedside_app.display import sprites
from bedside_app.display.keys import describe_key
from bedside_app.display.page import ACCENT, CAUTION, FAINT, PLAIN, SOFT, WASH, Page
from bedside_app.domain.calibration import CARD_CM, Calibration
from bedside_app.domain.names import describe_side
from bedside_app.domain.result import Result, Score
from bedside_app.domain.settings import Settings
from bedside_app.scoring.summary import describe_score, percent
from bedside_app.session import Outlook, Session

LEFT, SPLIT, RIGHT = -635, 110, 635
BUTTONS_Y = 338
MAX_FINDINGS = 5
HOW_TO_ANSWER = {
    "keys": "The patient answers with the keys.",
    "touch": "The patient answers by touching or clicking a picture.",
    "card": "The patient points at the response card, and you press that picture's key.",
}


def key_legend(settings: Settings) -> dict[str, str]:
    keys = settings.examiner_keys
    return {
        keys.go_on: "Go on",
        keys.panel: "Panel",
        keys.pause: "Pause",
        keys.void: "Void: eyes moved",
        keys.undo: "Undo answer",
        keys.skip: "Skip test",
        keys.stop: "Stop",
    }


def start(page: Page, session: Session, calibration: Calibration) -> Page:
    info = session.info
    page.text("Before you begin", 0, -290, 34)
    y = page.text(f"Patient: {info.patient}", 0, -215, 23, ACCENT)
    y = page.text(f"Lesion: {describe_side(info.lesion_side)}.", 0, y + 4, 20) + 26
    for line in (
        f"Seat the patient {calibration.distance_cm:g} cm from the screen, facing its middle.",
        HOW_TO_ANSWER[session.response_mode],
        "Watch their eyes: they should stay on the cross while the dots show.",
    ):
        y = page.text(line, 0, y, 20) + 8
    y += 14
    for notice in session.notices:
        y = page.text(notice, 0, y, 17, CAUTION) + 6
    if not calibration.assumed:
        # Two monitors of one resolution look alike to the computer, but not to a bank card.
        card_px = round(CARD_CM[0] * calibration.px_per_cm)
        page.place(sprites.box(card_px, page.px(5), 0, 0), 0, 165, SOFT)
        check = f"Calibrated on {calibration.date}: this bar should be as long as a bank card."
        page.text(check, 0, 192, 15, SOFT)
    page.key_row({info.settings.examiner_keys.go_on: "Begin"}, 268, 19, clickable=True)
    return page


def question(page: Page, title: str, lines: Sequence[str], actions: Mapping[str, str]) -> Page:
    y = page.text(title, 0, -130, 34) + 22
    for line in lines:
        y = page.text(line, 0, y, 20, SOFT, width=900) + 10
    page.key_row(actions, max(y + 60, 90), 19, clickable=True)
    return page


def menu(
    page: Page,
    title: str,
    options: Mapping[str, str],
    chosen: str | None,
    actions: Mapping[str, str],
) -> Page:
    page.text(title, 0, -250, 34)
    for row, (key, label) in enumerate(options.items()):
        y, ink = -160 + 64 * row, ACCENT if key == chosen else PLAIN
        page.box(0, y, 560, 54, ACCENT._replace(strength=0.2) if key == chosen else WASH, radius=10)
        page.keycap(key, -245, y, 18, ink)
        page.text(label, -210, y, 20, ink, align="left")
        page.button(key, 0, y, 560, 54)
    page.key_row(actions, -110 + 64 * len(options), 19, clickable=True)
    return page


def advice(outlook: Outlook, settings: Settings) -> list[str]:
    """What the examiner should weigh before going on."""
    notes = [outlook.fatigue] if outlook.fatigue else []
    if outlook.enough:
        stop = describe_key(settings.examiner_keys.stop)
        notes.append(f"The recommended length is reached. To finish here, press {stop}.")
    return notes


def what_is_left(outlook: Outlook) -> str:
    if not outlook.tests_left:
        return "No tests left"
    tests = f"{outlook.tests_left} test{'s' * (outlook.tests_left > 1)} left"
    if outlook.can_go_on:
        return tests
    return f"{tests}, about {max(1, round(outlook.minutes_left))} min"


def name_test(session: Session, test: str) -> str:
    score = next(score for score in session.result().tests if score.test == test)
    return f"{session.settings.tasks[score.task].title}, {score.field} field"


def panel(page: Page, session: Session) -> Page:
    """Thresholds and probabilities so far. It never shows the trial under way."""
    result, outlook, info = session.result(), session.outlook(), session.info
    page.text("Examiner’s panel", LEFT, -338, 26, align="left")
    page.text(what_is_left(outlook), RIGHT, -338, 22, ACCENT, align="right")
    about = f"Patient {info.patient}: {describe_side(info.lesion_side)}"
    page.text(about, LEFT, -304, 15, SOFT, align="left", width=RIGHT - LEFT)
    _table(page, result.tests, session)
    _findings(page, result)
    notes = [result.conclusion.headline, *result.alerts, *advice(outlook, session.settings)]
    y, size = 178.0, 16 if len(notes) < 4 else 13
    for note in notes:
        y = page.text(note, LEFT, y, size, CAUTION, align="left", width=RIGHT - LEFT) + 3
    return page


def _table(page: Page, tests: Sequence[Score], session: Session) -> None:
    columns = {"Test": LEFT, "Field": -440, "Threshold (95% interval)": -290, "Trials": 60}
    for heading, x in columns.items():
        page.text(heading, x, -258, 13, SOFT, align="left")
    page.box((LEFT + SPLIT) / 2, -242, SPLIT - LEFT, 1, FAINT)
    under_way, pitch = session.tests_under_way, min(32, 384 / len(tests))
    for row, score in enumerate(tests):
        task, y = session.settings.tasks[score.task], -220 + row * pitch
        side, reached = (
            score.slot.test_name(session.info.lesion_side).side,
            score.status != "not_reached",
        )
        cells = (
            task.title,
            score.field if side == score.field else f"{score.field} ({side})",
            describe_score(score, task) if reached else "",
            str(score.trials or ""),
        )
        ink = PLAIN if score.scored else CAUTION if reached else SOFT
        if score.slot in under_way:
            ink = ACCENT
            page.text("▸", LEFT - 14, y, 16, ink)
        for cell, x in zip(cells, columns.values(), strict=True):
            page.text(cell, x, y, 16, ink, align="left")


def _findings(page: Page, result: Result) -> None:
    left = SPLIT + 50
    width = RIGHT - left
    page.text("Lesion group, from the tests so far", left, -258, 13, SOFT, align="left")
    page.box(left + width / 2, -242, width, 1, FAINT)
    if (prediction := result.prediction) is None:
        y = page.text("No prediction.", left, -220, 18, align="left")
        page.text(result.no_prediction or "", left, y + 4, 16, SOFT, align="left", width=width)
        return
    y = -220.0
    for finding in prediction.findings[:MAX_FINDINGS]:
        page.text(percent(finding.probability), RIGHT, y, 16, align="right")
        y = page.text(finding.label, left, y, 16, align="left", width=width - 70)
        page.box(left + width / 2, y - 2, width, 6, WASH)
        filled = round(width * finding.probability)
        page.box(left + filled / 2, y - 2, filled, 6, ACCENT)
        y += 24
    if others := prediction.findings[MAX_FINDINGS:]:
        rest = percent(sum(finding.probability for finding in others))
        y = page.text(f"{len(others)} more, together {rest}", left, y, 14, SOFT, align="left")
    if prediction.resembles_no_group:
        unlike = "This profile resembles none of the model’s groups."
        y = page.text(unlike, left, y + 4, 15, CAUTION, align="left", width=width)
    page.text(prediction.basis, left, y + 4, 15, CAUTION, align="left", width=width)
