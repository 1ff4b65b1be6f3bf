"""The one model of the patient: what is assumed, and what a session's answers then imply."""
