"""The start page and the questions for the examiner, and sentences that several pages share."""

from collections.abc import Iterator, Mapping, Sequence

from bedside_app.display.keys import describe_key
from bedside_app.display.page import ACCENT, CAUTION, FAINT, PLAIN, SOFT, WASH, Page
from bedside_app.display.patient_pages import PatientPages
from bedside_app.domain.calibration import CARD_CM
from bedside_app.domain.languages import ENGLISH
from bedside_app.domain.names import FIELDS, Slot, describe_side
from bedside_app.domain.settings import Settings
from bedside_app.domain.wording import count
from bedside_app.rendering.shaping import isolated, missing_characters
from bedside_app.session import Outlook, Session

LEFT, RIGHT = -635, 635
SECOND_COLUMN_X, COLUMN_TOP, COLUMN_WIDTH = 60, -156, 575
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
        keys.skip: "Skip",
        keys.stop: "Stop",
    }


def offer_key(settings: Settings) -> str:
    """The key that accepts an offer on a page. It is Enter, unless the config uses that."""
    return settings.free_key("return")


def start(pages: PatientPages, session: Session, *, tracked: bool) -> Page:
    """The set-up on the left of the cross, and the words to say on its right."""
    info, language = session.info, pages.language
    page = pages.fixation("start")
    page.ring(0, 27, 3, ACCENT)
    page.text("Before you begin", 0, -322, 30)
    page.fitted_text(f"Patient: {isolated(info.patient)}", 0, -274, 23, ACCENT, width=1200)
    page.text(f"Lesion: {describe_side(info.lesion_side)}.", 0, -240, 18)
    say = "Say" if language.base_code == ENGLISH else f"Say, in {language.english_name}"
    for heading, x in (("Set up", LEFT), (say, SECOND_COLUMN_X)):
        page.text(heading, x, -190, 15, SOFT, align="left")
        page.box(x + COLUMN_WIDTH / 2, -172, COLUMN_WIDTH, 1, FAINT)
    notices = [*session.notices, *_language_notices(session)]
    _draw_set_up(page, pages, session, tracked)
    _draw_script(page, pages, bool(info.details.aphasia), height=280 if notices else 370)
    page.paragraphs(notices, LEFT, 168, 16, CAUTION, width=RIGHT - LEFT, height=88)
    page.key_row({info.settings.examiner_keys.go_on: "Begin"}, 290, 19, clickable=True)
    return page


def _draw_set_up(page: Page, pages: PatientPages, session: Session, tracked: bool) -> None:
    calibration, aphasia = pages.calibration, session.info.details.aphasia
    sees_nothing = "points at the crossed-out circle" if aphasia else "saw no dots at all"
    steps = (
        f"Seat the patient {calibration.distance_cm:g} cm from the screen, facing its middle.",
        _how_to_answer(pages),
        _how_to_watch(session, tracked),
        f"If the patient {sees_nothing}, press {describe_key(session.settings.saw_nothing_key)}.",
    )
    bottom = page.paragraphs(steps, LEFT, COLUMN_TOP, 19, width=COLUMN_WIDTH, height=230)
    if not calibration.assumed:
        # Two monitors of one resolution look alike to the computer, but not to a bank card.
        check = f"Calibrated on {calibration.date}: this bar should be as long as a bank card."
        page.text(check, LEFT, bottom + 30, 14, SOFT, align="left")
        card_width = round(CARD_CM[0] * calibration.px_per_cm) / page.unit_px
        page.box(LEFT + card_width / 2, bottom + 52, card_width, 6, SOFT)


def _draw_script(page: Page, pages: PatientPages, aphasia: bool, height: float) -> None:
    language, x, width = pages.language, SECOND_COLUMN_X, COLUMN_WIDTH
    # The English must say what the patient hears, even where a file has no words for pointing.
    pointing = aphasia and bool(language.spoken.difficulty_with_aphasia)
    script = language.spoken.script(pages.mode, aphasia=pointing)
    english = pages.english.spoken.script(pages.mode, aphasia=pointing) if pages.english else ()
    bottom = page.paragraphs(
        script,
        x,
        COLUMN_TOP,
        19,
        width=width,
        height=height,
        typeface=pages.typeface,
        in_english=english,
    )
    if language.code != ENGLISH:
        page.paragraphs([language.provenance], x, bottom + 10, 14, SOFT, width=width, height=36)


def _how_to_watch(session: Session, tracked: bool) -> str:
    void = describe_key(session.settings.examiner_keys.void)
    if tracked:
        return f"The eye tracker voids a trial if the eyes move. If it misses a look, press {void}."
    if session.info.brief:
        return f"The dots are brief. Press {void} only if the eyes are off the cross as they come."
    return f"Watch their eyes. If they leave the cross while the dots show, press {void}."


def _how_to_answer(pages: PatientPages) -> str:
    how = HOW_TO_ANSWER[pages.mode]
    if not pages.lost_sides:
        return how
    seeing = [field for field in FIELDS if field not in pages.lost_sides]
    where = f"on the patient’s {seeing[0]}" if seeing else "straight ahead"
    if pages.mode == "card":
        return f"{how} Use the cards that have one column, and hold them {where}."
    return f"{how} The answers stand {where}, for the recorded field loss or neglect."


def _language_notices(session: Session) -> Iterator[str]:
    language, tasks = session.info.filed_language(), session.settings.tasks
    lacking = [task.title for name, task in tasks.items() if name not in language.tasks]
    if lacking and language.base_code != ENGLISH:
        yield f"Not translated into {language.english_name}: {', '.join(lacking)}."
    if session.info.details.aphasia and not language.spoken.difficulty_with_aphasia:
        yield (
            f"The {language.english_name} file asks the patient to tell you if they saw nothing. "
            "Show them how to point at the crossed-out circle instead."
        )
    if missing_characters(session.info.patient):
        yield "This computer has no font for part of the patient’s ID. It is stored as typed."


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
) -> None:
    page.fitted_text(title, 0, -290, 34, width=1200)
    for row, (key, label) in enumerate(options.items()):
        y, ink = -210 + 64 * row, ACCENT if key == chosen else PLAIN
        page.box(0, y, 680, 54, ACCENT._replace(opacity=0.2) if key == chosen else WASH, radius=10)
        page.keycap(key, -305, y, 18, ink)
        page.text(label, -270, y, 20, ink, align="left")
        page.button(key, 0, y, 680, 54)
    page.key_row(actions, -170 + 64 * len(options), 19, clickable=True)


def advice(outlook: Outlook, settings: Settings) -> list[str]:
    """What the examiner should weigh before going on."""
    notes = [outlook.fatigue] if outlook.fatigue else []
    if outlook.enough:
        stop = describe_key(settings.examiner_keys.stop)
        notes.append(f"The recommended length is reached. To finish here, press {stop}.")
    return notes


def what_is_left(session: Session) -> str:
    """The tests and minutes that remain or, once the session has ended, that going on takes."""
    outlook = session.outlook()
    left, begun = outlook.tests_left, outlook.tests_begun
    usual, longest = max(1, round(outlook.minutes_left)), round(outlook.longest_minutes_left)
    # The tests that remain, and their usual time, would tell what has been found or cleared.
    if session.blind:
        return f"At most {max(1, longest)} min left" if session.next_trial() else "Ended"
    if not left:
        return "No tests left"
    at_most = f", {longest} at most" if longest > usual else ""
    # A protocol that stops itself will not run all the tests that are left.
    if not outlook.can_go_on and not session.info.protocol_settings.runs_every_test:
        return f"About {usual} min left{at_most}"
    counts = {"to finish": begun, "not begun": left - begun}
    tests = " and ".join(f"{count(n, 'test')} {state}" for state, n in counts.items() if n)
    return f"{tests}: about {usual} min{at_most}"


def name_test(session: Session, test: str) -> str:
    tasks, side = session.settings.tasks, session.info.lesion_side
    slots = (Slot(task, field) for task in tasks for field in FIELDS)
    task, field = next(slot for slot in slots if slot.name(side) == test)
    return f"{tasks[task].title}, {field} field"
