"""Looking after the records: plain functions that the desk and the command line both call."""

from bedside_app.records.upkeep.backing_up import back_up
from bedside_app.records.upkeep.correcting import correct_session
from bedside_app.records.upkeep.erasing import Erased, erase_patient, erase_question
from bedside_app.records.upkeep.merging import merge, plan_merge
from bedside_app.records.upkeep.questions import Plan, Question
from bedside_app.records.upkeep.restoring import plan_restore, restore

__all__ = [
    "Erased",
    "Plan",
    "Question",
    "back_up",
    "correct_session",
    "erase_patient",
    "erase_question",
    "merge",
    "plan_merge",
    "plan_restore",
    "restore",
]
