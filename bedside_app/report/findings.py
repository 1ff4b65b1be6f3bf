"""The former name of `ReportData`, until export/fhir.py imports the new one."""

from bedside_app.report.data import ReportData

Findings = ReportData
