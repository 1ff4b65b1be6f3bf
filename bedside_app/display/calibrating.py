"""The calibration screens: match a bank card, then give the viewing distance."""

import datetime
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from bedside_app.display import sprites
from bedside_app.display.keys import DRAG, WHEEL_DOWN, WHEEL_UP, Interrupted, Press
from bedside_app.display.page import ACCENT, CAUTION, FAINT, SOFT, Page
from bedside_app.display.window import Window
from bedside_app.domain.calibration import CARD_CM, DISTANCES_CM, PX_PER_CM, Calibration
from bedside_app.domain.settings import Settings
from bedside_app.records.calibrations import find_calibration, load_calibrations, save_calibration
from bedside_app.records.folder import DataFolder

# Only the card's first size, and the demo's scale, rest on this.
USUAL_SCREEN_WIDTH_CM = 31
CARD_CORNER_CM = 0.318
ACCEPT_KEYS = ("return", "num_enter", "space")
CARD_STEPS_PX = {"right": 1, "left": -1, "up": 10, "down": -10, WHEEL_UP: 2, WHEEL_DOWN: -2}
DISTANCE_STEPS_CM = {"right": 1, "left": -1, "up": 5, "down": -5, WHEEL_UP: 1, WHEEL_DOWN: -1}


def ensure_calibration(window: Window, folder: DataFolder) -> Calibration | None:
    """This screen's calibration, at the distance of this patient. None if cancelled.

    Beds differ, so the distance is always asked. The card is needed only on a new screen.
    """
    stored = find_calibration(folder, window.screen, window.size_px)
    if stored is None:
        return calibrate(window, folder)
    try:
        confirmed = _take_distance(window, stored, after_card=False)
    except Interrupted:
        return None
    if confirmed and confirmed != stored:
        save_calibration(folder, confirmed)
    return confirmed


def assumed_calibration(window: Window) -> Calibration:
    """For the demo alone: a usual laptop's scale, shrunk if the stimuli need it."""
    guess = _guess(window)
    shrink = min(1, guess.farthest_cm(window.settings) / (guess.distance_cm + 1))
    return replace(guess, px_per_cm=guess.px_per_cm * shrink, assumed=True)


def calibrate(window: Window, folder: DataFolder) -> Calibration | None:
    """Measures this screen and saves the result. None if cancelled."""
    load_calibrations(folder)  # A file that cannot be added to is refused before any work.
    stored = find_calibration(folder, window.screen, window.size_px)
    draft = replace(stored, date=datetime.date.today()) if stored else _guess(window)
    try:
        while matched := _match_card(window, draft):
            draft = matched
            if measured := _take_distance(window, draft, after_card=True):
                save_calibration(folder, measured)
                return measured
    except Interrupted:
        pass
    return None


def _guess(window: Window) -> Calibration:
    width, height = window.size_px
    return Calibration(
        screen=window.screen,
        width_px=width,
        height_px=height,
        px_per_cm=width / USUAL_SCREEN_WIDTH_CM,
        distance_cm=window.settings.display.distance_cm,
        date=datetime.date.today(),
    )


def _next_press(window: Window, make_page: Callable[[], Page]) -> Press:
    """Makes the page only when no press is waiting, so that a drag never falls behind."""
    press = window.poll()
    if press is None:
        window.show(make_page())
        press = window.wait()
    assert press
    return press


def _match_card(window: Window, draft: Calibration) -> Calibration | None:
    narrowest, widest = (scale * CARD_CM[0] for scale in PX_PER_CM)
    widest = min(widest, 0.9 * window.size_px[0])
    while (press := _next_press(window, partial(_card_page, draft))).key not in ACCEPT_KEYS:
        if press.key == "escape":
            return None
        width_px = round(draft.px_per_cm * CARD_CM[0]) + CARD_STEPS_PX.get(press.key, 0)
        if press.key == DRAG and press.at_px and _beside_card(press.at_px, draft):
            width_px = round(2 * abs(press.at_px[0]))
        width_px = int(np.clip(width_px, math.ceil(narrowest), math.floor(widest)))
        draft = replace(draft, px_per_cm=width_px / CARD_CM[0])
    return draft


def _beside_card(at_px: tuple[float, float], draft: Calibration) -> bool:
    """Whether a drag is near the card's left or right edge. Any other is a slip of a finger."""
    width_px, height_px = (side * draft.px_per_cm for side in CARD_CM)
    return abs(at_px[0]) > width_px / 4 and abs(at_px[1]) < height_px / 2


def _card_page(draft: Calibration) -> Page:
    step = "Calibration · Step 1 of 2"
    page = _titled_page("calibrate card", draft, step, "Hold a bank card against the screen")
    page.text("Make the blue shape exactly as wide as the card.", 0, -250, 21, SOFT)
    width_px, height_px = (round(side * draft.px_per_cm) for side in CARD_CM)
    card = sprites.uncached_box(width_px, height_px, round(CARD_CORNER_CM * draft.px_per_cm), 0)
    page.place(card, 0, 0, ACCENT._replace(opacity=0.75))
    page.text("You can also drag its sides. A card is 85.6 mm wide.", 0, 215, 15, SOFT)
    sizes = {"down": "Smaller", "left": "A little smaller", "right": "A little larger"}
    page.key_row(sizes | {"up": "Larger"}, 268, 16, clickable=True, has_default=False)
    page.key_row({"return": "It matches", "escape": "Cancel"}, 332, 18, clickable=True)
    return page


def _take_distance(window: Window, draft: Calibration, *, after_card: bool) -> Calibration | None:
    """The draft with the examiner's distance, or None if they pressed Esc."""
    typed = ""
    while True:
        press = _next_press(window, partial(_distance_page, draft, window.settings, after_card))
        if press.key == "escape":
            return None
        if press.key in ACCEPT_KEYS and not _problem(draft, window.settings):
            return draft
        if (digit := press.key.removeprefix("num_")).isdigit():
            typed = typed + digit if len(typed) < 3 else digit
            draft = replace(draft, distance_cm=int(typed))
        elif press.key == "backspace":
            typed = typed[:-1]
            draft = replace(draft, distance_cm=int(typed or 0))
        elif press.key in DISTANCE_STEPS_CM:
            typed = ""
            stepped = round(draft.distance_cm) + DISTANCE_STEPS_CM[press.key]
            draft = replace(draft, distance_cm=int(np.clip(stepped, *DISTANCES_CM)))
        elif press.key == "f":
            typed = ""
            fitting_cm = min(draft.distance_cm, draft.farthest_cm(window.settings))
            draft = replace(draft, distance_cm=fitting_cm)


def _problem(draft: Calibration, settings: Settings) -> str | None:
    nearest, farthest = DISTANCES_CM
    if not nearest <= draft.distance_cm <= farthest:
        return f"The distance must be from {nearest} to {farthest} cm."
    return draft.misfit(settings)


def _distance_page(draft: Calibration, settings: Settings, after_card: bool) -> Page:
    if after_card:
        name, step = "calibrate distance", "Calibration · Step 2 of 2"
    else:
        name, step = "distance", "Beds and chairs differ, so check this each time"
    page = _titled_page(name, draft, step, "How far away is the patient?")
    page.text("Measure from the eyes to the middle of the screen.", 0, -250, 21, SOFT)
    page.box(0, -40, 420, 150, FAINT, radius=16, outline=1.5)
    page.text(f"{draft.distance_cm:g} cm", 0, -40, 84, ACCENT)
    farthest_cm = draft.farthest_cm(settings)
    actions = {"escape": "Back" if after_card else "Cancel"}
    if problem := _problem(draft, settings):
        page.text(problem, 0, 90, 21, CAUTION)
        if DISTANCES_CM[0] <= farthest_cm < draft.distance_cm:
            actions = {"f": f"Use {farthest_cm} cm"} | actions
    else:
        page.text(f"The stimuli fit this screen up to {farthest_cm} cm.", 0, 90, 21, SOFT)
        actions = {"return": "That is the distance"} | actions
    page.text("You can also type the number.", 0, 215, 15, SOFT)
    steps = {"down": "−5 cm", "left": "−1 cm", "right": "+1 cm", "up": "+5 cm"}
    page.key_row(steps, 268, 16, clickable=True, has_default=False)
    page.key_row(actions, 332, 18, clickable=True)
    return page


def _titled_page(name: str, draft: Calibration, step: str, title: str) -> Page:
    page = Page(name, (draft.width_px, draft.height_px))
    page.text(step, 0, -345, 15, SOFT)
    page.text(title, 0, -298, 34)
    return page
