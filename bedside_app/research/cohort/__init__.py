"""A cohort as one typed DataFrame, from tables or from the records."""

from bedside_app.research.cohort.frame import Cohort
from bedside_app.research.cohort.reading import read_cohort
from bedside_app.research.cohort.stored import cohort_table, records_cohort

__all__ = ["Cohort", "cohort_table", "read_cohort", "records_cohort"]
