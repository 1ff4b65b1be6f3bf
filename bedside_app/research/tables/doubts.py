"""The former name of `OpenQuestions`, until `order/study.py` has switched."""

from bedside_app.research.tables.questions import OpenQuestions

Doubts = OpenQuestions
