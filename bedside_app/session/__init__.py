"""The engine. It has no window and no clock: it hands out a trial and takes an answer."""

from bedside_app.engine.outlook import Outlook
from bedside_app.engine.trial import Trial
from bedside_app.session.session import Session

__all__ = ["Outlook", "Session", "Trial"]
