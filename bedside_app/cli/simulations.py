"""The two kinds of simulation behind `bedside simulate`."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from bedside_app.domain.settings import Settings
from bedside_app.research.simulation import charts, comparison, screen_charts
from bedside_app.research.simulation.screening import Scenario, screen_people
from bedside_app.scoring.prediction import model_basis
from models.lesion.model import LesionModel

_PATIENTS_PER_COHORT = 50
_LARGEST_COHORT = 200


class Request(NamedTuple):
    settings: Settings
    model: LesionModel
    protocol: str
    patients: int
    seed: int
    jobs: int
    progress: Callable[[int, int], None]  # takes the steps done, and their total


class Simulation(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    method: str
    legend: str
    png: bytes
    numbers: dict[str, Any]
    caveat: str = charts.CAVEAT


def run(request: Request) -> Simulation:
    is_screen = request.settings.protocol(request.protocol).is_screen
    return _sensitivity(request) if is_screen else _comparison_with_the_paper(request)


def _sensitivity(request: Request) -> Simulation:
    screened = {}
    for done, size in enumerate(screen_charts.SIZES, 1):
        scenario = Scenario(left=size, protocol=request.protocol)
        screened[size] = screen_people(
            scenario,
            request.settings,
            people=request.patients,
            seed=request.seed,
            jobs=request.jobs,
        )
        request.progress(done, len(screen_charts.SIZES))
    method = (
        f"{request.patients} people at each size of deficit, so shares are good to about "
        f"{_margin(request.patients)}. Healthy levels are the assumed ones, and no norms are used."
    )
    deficits = {
        f"{size:g}": [each._asdict() for each in people] for size, people in screened.items()
    }
    rows, png = screen_charts.table(screened), screen_charts.plot(screened)
    return Simulation(
        screen_charts.HEADER, rows, method, screen_charts.LEGEND, png, {"deficits": deficits}
    )


def _comparison_with_the_paper(request: Request) -> Simulation:
    model, settings = request.model, request.settings
    cohort_size = comparison.PAPER_COHORT
    if model.basis == "clinic":
        clinic_size = min(sum(model.group_counts.values()), _LARGEST_COHORT)
        cohort_size = max(clinic_size, 4 * len(model.groups))
    cohorts = math.ceil(request.patients / _PATIENTS_PER_COHORT)
    each = math.ceil(request.patients / cohorts)
    done = itertools.count(1)
    arms = comparison.compare(
        comparison.populations_like(model, settings, count=cohorts, seed=request.seed),
        comparison.one_setting_at_a_time(settings, request.protocol),
        settings,
        patients=each,
        cohort_size=cohort_size,
        seed=request.seed,
        jobs=request.jobs,
        progress=lambda: request.progress(next(done), cohorts),
    )
    source = "with the published pattern" if model.patterns else "drawn from the model"
    method = (
        f"{cohorts * each} patients {source}, so accuracies are good to about "
        f"{_margin(cohorts * each)}. For every {each}, each method was trained afresh on the same "
        f"{cohort_size} others. {model_basis(model)}"
    )
    legend = f"{charts.LEGEND} For the screen's sensitivity, pass --protocol screen."
    courses = {arm.name: [point._asdict() for point in arm.course] for arm in arms}
    rows, png = charts.table(arms), charts.plot(arms)
    return Simulation(charts.HEADER, rows, method, legend, png, {"methods": courses})


def _margin(people: int) -> str:
    """Half the width of a 95% interval for a share of 50%, where it is widest."""
    return f"±{1.96 * 50 / math.sqrt(people):.0f} points"
