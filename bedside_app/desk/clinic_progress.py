"""How far a clinic has come toward its own norms and its own model."""

from collections import Counter
from dataclasses import dataclass

from bedside_app.desk.context import Context
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.domain.wording import count
from bedside_app.records.catalogue import list_sessions
from bedside_app.research.norms import measuring
from bedside_app.research.norms.choosing import count_controls, why_not_usable
from bedside_app.scoring.norms import norms_in_use
from bedside_app.scoring.prediction import load_model, model_basis
from models.comparison.task_norm import MIN_CONTROLS


@dataclass(frozen=True, kw_only=True)
class ClinicProgress:
    volunteers: int
    volunteers_needed: int
    volunteers_advised: int
    about_volunteers: str
    confirmed: Counter[str]  # patients in each lesion group
    has_norms: bool
    about_norms: str
    about_model: str


def clinic_progress(context: Context) -> ClinicProgress:
    with context.open_records() as database:
        sessions = list_sessions(database)
    volunteers = count_controls(sessions)
    groups = {each.person: each.group for each in sessions if each.tests_scored != 0}
    model, settings = load_model(context.folder.model()), context.settings()
    norms = norms_in_use(context.folder.norms(), model)
    more_wanted = max(measuring.ADVISED_VOLUNTEERS - volunteers, 0)
    if norms is None:
        about_norms = ["No norms yet, so healthy levels are assumed."]
    elif unusable := why_not_usable(norms, settings):
        about_norms = [f"Not in use. {unusable}"]
    else:
        basis = f"{count(norms.controls, 'volunteer')}, as of {norms.date}"
        about_norms = [f"In use for new sessions. They rest on {basis}."]
        about_norms += measuring.describe_detection(norms, settings)
        tested_since = max(volunteers - norms.controls, 0)
        more_wanted = max(measuring.volunteers_wanted(norms, settings) - tested_since, 0)
        if tested_since:
            about_norms.append("You have tested more volunteers since, so make the norms again.")
    tested = f"{count(volunteers, 'volunteer')} tested." if volunteers else "No volunteers yet."
    if volunteers < MIN_CONTROLS and norms is None:
        tested += f" You need {MIN_CONTROLS} for a first, rough norm."
    about_volunteers = f"{tested} {measuring.describe_wanted(more_wanted)}"
    if context.folder.is_blind:
        about_volunteers = "Volunteers cannot be entered or counted while the study is blind."
    return ClinicProgress(
        volunteers=volunteers,
        volunteers_needed=MIN_CONTROLS,
        volunteers_advised=max(volunteers + more_wanted, 1),
        about_volunteers=about_volunteers,
        confirmed=Counter(group for group in groups.values() if group and group != CONTROL_GROUP),
        has_norms=norms is not None,
        about_norms=" ".join(about_norms),
        about_model=model_basis(model),
    )
