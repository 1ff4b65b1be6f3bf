"""Patients' records: one SQLite database in the data folder.

`database` opens it, `catalogue` lists and labels, `record` reads one session whole, `journal`
writes a running one, and `people` says who is who. `upkeep` corrects, erases, backs up, restores
and merges, and `locks` says which of those may run at once.
"""
