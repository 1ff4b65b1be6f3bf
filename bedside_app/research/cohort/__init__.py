"""The cohort table, both ways: `writing` makes one from records, `reading` makes visits of it."""

from bedside_app.research.cohort.reading import Cohort, read_cohort, records_cohort
from bedside_app.research.cohort.writing import cohort_table

__all__ = ["Cohort", "cohort_table", "read_cohort", "records_cohort"]
