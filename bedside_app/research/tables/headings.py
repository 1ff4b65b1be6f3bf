"""What a column's name says about it. Each pattern matches the whole of `cells.words(name)`."""

import re

from bedside_app.research.tables.cells import words

_PERSON = "patient|participant|subject|subj|sbj|sub|person|client|volunteer|proband|ppt|respondent"
_RECORD = "pat|pt|part|case|record|study|hospital|nhs|chart"
_NUMBER = "id|no|n|nr|num|number|code|identifier|ref|name|initials"
# Names for a column of patients' IDs, the likeliest first.
_PATIENT = (
    re.compile(f"({_PERSON})s?( ?({_NUMBER}))?|id ?({_PERSON})"),
    re.compile(f"({_RECORD}) ?(id|no|nr|num|number|code)|mrn|[psu] ?id|usubjid|id( ?({_NUMBER}))?"),
)
_IDENTIFIER = re.compile(
    r".* (id|identifier)|id .*|no|nr|row|index|unnamed \d+|serial( (no|number))?|dob"
)
_VISIT = re.compile(
    r"(visit|session|ses|time ?point|wave|occasion|run|assessment)( ?(id|no|nr|num|number|label))?"
)
_AGE = re.compile(r"age( ?(in )?(y|yrs?|years))?|age at (test|testing|visit|assessment)( years)?")
_SEX = "(fe)?males?|wom[ae]n|weiblich|männlich|femme|homme|mujer|hombre|vrouw"
_DESCRIPTIVE = re.compile(
    r"(.* )?(age|sex|gender|education|educ|edu|schooling|handedness|handed|date|site|centre|center"
    r"|clinic|ward|examiner|rater|ethnicity|hemisphere|consent|consented|geschlecht|sex[eo]|sesso"
    rf"|geslacht|{_SEX}|m f|f m|m w|w m)( .*)?|mf|hand|side|[rl] [rl]|race|bmi|yo[be]"
    r"|height( c?m)?|(sampl(e|ing) )?weight( kg)?|(in|ex)cluded?|selected|drop ?out"
    r"|lesion side|(days|weeks|months|years|time) (since|post|after|from|of) .*|year( of birth)?"
)
# SPSS's filters, marks of duplicates and saved predictions, and Stata's marks of merges and samples
_BOOKKEEPING = re.compile(
    r"filter(_?\W*\d*)?|.*_\$|\$?casenum|primary(first|last)|matchsequence|imputation_"
    r"|(?-i:(PGR|ZPR|ZRE|SRE|COO|MAH|QCL|Dis\d*)_\d+)"
    r"|_(merge\d*|est_.*|mi_.*|n|st|d|t0?)",
    re.IGNORECASE,
)
_REDCAP = re.compile(
    r"redcap .*|(.* )?(complete|timestamp)( \d+)?|event name|repeat (instrument|instance)"
    r"|data access group"
)
_TEST_NAME = re.compile(r"(test|subtest|task|measure|variable|item|instrument|scale)( name)?")
_LABEL = re.compile(r"(.* )?(group|grp|diagnosis|dx|condition|cohort|type|category|class|label)")


def patient_rank(name: str) -> int | None:
    """0 for a name such as `SubID`, 1 for one such as `id`, and None if it names no patient."""
    name = name.replace("#", " no")
    return next((rank for rank, pattern in enumerate(_PATIENT) if _matches(pattern, name)), None)


def is_identifier(name: str) -> bool:
    return patient_rank(name) is not None or _matches(_IDENTIFIER, name.replace("#", " no"))


def is_visit(name: str) -> bool:
    return _matches(_VISIT, name)


def is_age(name: str) -> bool:
    return _matches(_AGE, name)


def describes_patient(name: str) -> bool:
    """Whether the column is one such as age or sex, which is known without giving a test."""
    return _matches(_DESCRIPTIVE, name)


def names_a_sex(label: str) -> bool:
    return bool(re.fullmatch(_SEX, label))


def is_bookkeeping(name: str) -> bool:
    """Whether SPSS or Stata added the column. These go by their exact spelling."""
    return bool(_BOOKKEEPING.fullmatch(name))


def is_redcap_field(name: str) -> bool:
    return _matches(_REDCAP, name)


def names_tests(name: str) -> bool:
    return _matches(_TEST_NAME, name)


def may_hold_groups(name: str) -> bool:
    return _matches(_LABEL, name)


def _matches(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.fullmatch(words(name)))
