"""Offers the examiner brief dots when a patient keeps looking away from the cross."""

from bedside_app.display import examiner_pages
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Presenter
from bedside_app.domain import events
from bedside_app.domain.brief import BRIEF_S
from bedside_app.domain.voids import VoidCause
from bedside_app.session import Session

# The offer comes before a session is graded poor, which takes ten breaks on a third of its trials.
MIN_BREAKS, MIN_SHARE = 8, 0.2
# If it is declined, it comes again when the breaks have grown by this factor.
AGAIN_AFTER = 4
STOP_REASON = "to begin again with brief dots"


class BriefOffer:
    """Once `accepted`, the session is stopped, and `run_session`'s caller starts a new one."""

    def __init__(self, session: Session, pages: PatientPages, presenter: Presenter) -> None:
        self._session, self._pages, self._presenter = session, pages, presenter
        self._due_at_breaks = MIN_BREAKS
        self.accepted = False

    def is_due(self) -> bool:
        breaks, shown = self._breaks_and_trials()
        enough = len(breaks) >= max(self._due_at_breaks, MIN_SHARE * shown)
        return enough and not self._session.info.brief

    def make(self) -> None:
        breaks, shown = self._breaks_and_trials()
        if all(void.caught_by_tracker for void in breaks):
            consequence = "The tracker catches such trials, but repeating them takes time."
        else:
            consequence = "Other looks may have gone unnoticed, and they can hide a deficit."
        lines = (
            f"That voided {len(breaks)} of {shown} trials at the side. {consequence}",
            f"Brief dots last {BRIEF_S * 1000:.0f} ms, so a look gains almost nothing. They need "
            "a new session, and are never compared with full-length dots. This session is kept.",
        )
        settings = self._session.settings
        accept = examiner_pages.offer_key(settings)
        actions = {
            settings.examiner_keys.go_on: "Go on as before",
            accept: "Begin again with brief dots",
        }
        title = "The eyes often leave the cross"
        page = examiner_pages.question(self._pages.blank("brief dots"), title, lines, actions)
        key = self._presenter.show_and_wait(page, actions)
        self._due_at_breaks = AGAIN_AFTER * len(breaks)
        if key == accept:
            self._session.stop(STOP_REASON)
            self.accepted = True

    def _breaks_and_trials(self) -> tuple[list[events.Voided], int]:
        """The fixation breaks at the side, and how many trials there were broken or answered."""
        log = self._session.log
        breaks = [
            void
            for void in events.voids(log)
            if void.cause == VoidCause.FIXATION_BREAK and void.trial.field != "centre"
        ]
        answered = sum(answer.trial.field != "centre" for answer in events.answers(log))
        return breaks, len(breaks) + answered
