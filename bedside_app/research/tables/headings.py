"""What a column's name says about it."""

import re
from collections.abc import Callable

from bedside_app.research.tables.cells import words

_PERSON = "patient|participant|subject|subj|sbj|sub|person|client|volunteer|proband|ppt|respondent"
_RECORD = "pat|pt|part|case|record|study|hospital|nhs|chart"
_NUMBER = "id|no|n|nr|num|number|code|identifier|ref|name|initials"
_SEX = "(fe)?males?|wom[ae]n|weiblich|männlich|femme|homme|mujer|hombre|vrouw"


def _matcher(pattern: str) -> Callable[[str], bool]:
    """A test of whether the pattern matches the whole of `words(name)`."""
    compiled = re.compile(pattern)
    return lambda name: bool(compiled.fullmatch(words(name)))


is_visit = _matcher(
    r"(visit|session|ses|time ?point|wave|occasion|run|assessment)( ?(id|no|nr|num|number|label))?"
)
is_age = _matcher(r"age( ?(in )?(y|yrs?|years))?|age at (test|testing|visit|assessment)( years)?")
names_a_sex = _matcher(_SEX)
# What is known without giving a test.
describes_patient = _matcher(
    r"(.* )?(age|sex|gender|education|educ|edu|schooling|handedness|handed|date|site|centre|center"
    r"|clinic|ward|examiner|rater|ethnicity|hemisphere|consent|consented|geschlecht|sex[eo]|sesso"
    rf"|geslacht|{_SEX}|m f|f m|m w|w m)( .*)?|mf|hand|side|[rl] [rl]|race|bmi|yo[be]"
    r"|height( c?m)?|(sampl(e|ing) )?weight( kg)?|(in|ex)cluded?|selected|drop ?out"
    r"|lesion side|(days|weeks|months|years|time) (since|post|after|from|of) .*|year( of birth)?"
)
is_redcap_field = _matcher(
    r"redcap .*|(.* )?(complete|timestamp)( \d+)?|event name|repeat (instrument|instance)"
    r"|data access group"
)
names_tests = _matcher(r"(test|subtest|task|measure|variable|item|instrument|scale)( name)?")
may_hold_groups = _matcher(
    r"(.* )?(group|grp|diagnosis|dx|condition|cohort|type|category|class|label)"
)
_names_person = _matcher(f"({_PERSON})s?( ?({_NUMBER}))?|id ?({_PERSON})")
_names_record = _matcher(
    f"({_RECORD}) ?(id|no|nr|num|number|code)|mrn|[psu] ?id|usubjid|id( ?({_NUMBER}))?"
)
_names_other_id = _matcher(
    r".* (id|identifier)|id .*|no|nr|row|index|unnamed \d+|serial( (no|number))?|dob"
)
# SPSS's filters, marks of duplicates and saved predictions, and Stata's marks of merges and samples
_BOOKKEEPING = re.compile(
    r"filter(_?\W*\d*)?|.*_\$|\$?casenum|primary(first|last)|matchsequence|imputation_"
    r"|(?-i:(PGR|ZPR|ZRE|SRE|COO|MAH|QCL|Dis\d*)_\d+)"
    r"|_(merge\d*|est_.*|mi_.*|n|st|d|t0?)",
    re.IGNORECASE,
)


def patient_rank(name: str) -> int | None:
    """0 for a name such as `SubID`, 1 for one such as `id`, and None if it names no patient."""
    name = name.replace("#", " no")
    if _names_person(name):
        return 0
    return 1 if _names_record(name) else None


def is_identifier(name: str) -> bool:
    return patient_rank(name) is not None or _names_other_id(name.replace("#", " no"))


def is_bookkeeping(name: str) -> bool:
    """Whether SPSS or Stata added the column. These go by their exact spelling."""
    return bool(_BOOKKEEPING.fullmatch(name))
