"""Joins the engine to the records: it hands out a step, and commits what comes of it."""

from bedside_app.engine.outlook import Outlook
from bedside_app.engine.steps import Rest, Teaching, Trial
from bedside_app.session.session import Session

__all__ = ["Outlook", "Rest", "Session", "Teaching", "Trial"]
