"""How often a report flags a healthy person, and how often a deficit: through the real engine.

A number after the name sets how many people.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from bedside_app import Session
from bedside_app.domain.events import Event
from bedside_app.domain.settings import load_settings
from bedside_app.report.findings import Findings, Visit, find, flagged
from bedside_app.research.simulation.responder import responder
from models.comparison import asymmetry, change
from models.lesion import cohort
from models.lesion.training import model_norms
from models.ordering.error_rates import error_interval
from models.simulation.patients import SimulatedPatient
from models.simulation.reference import reference_population

SETTINGS = load_settings()
CONTROLS = 20
_UNTUNED = 1  # a stream of people other than those on which the constants were set
_BETWEEN_PEOPLE_SD_LOG10 = 0.1


def visit(patient: SimulatedPatient, rng: np.random.Generator, protocol: str) -> Visit:
    session = Session.start(
        "sim", "right", data_dir=None, protocol=protocol, seed=int(rng.integers(2**31))
    )
    respond, events = responder(patient, "right", SETTINGS, rng), []
    while (trial := session.next_trial()) is not None:
        session.answer(choice := respond(trial))
        shown = {"task": trial.task, "kind": trial.kind, "level": trial.level, "choice": choice}
        served = {"served_task": trial.serves.task, "served_field": trial.serves.field}
        events.append(Event("answer", "", correct_choice=trial.correct_choice, **shown, **served))
    return Visit(session.info, session.result(), events)


def two_visits(
    seed: int, *, variable: bool, protocol: str = "standard", deficit: float = 1, later: float = 1
) -> tuple[Visit, Visit]:
    """One person twice, with contralesional thresholds `deficit` and then `later` times normal.

    A `variable` person scatters by every allowance in full. Any other is the yardstick's.
    """
    rng = np.random.default_rng([_UNTUNED, seed])
    population = reference_population(SETTINGS.assumed_log_normals())
    tasks = len(SETTINGS.tasks)
    if variable:
        person = population.normal.reshape(tasks, 2) + (
            rng.normal(0, _BETWEEN_PEOPLE_SD_LOG10)
            + rng.normal(0, asymmetry.SHARED_SD_LOG10 / np.sqrt(2), 2)
            + rng.normal(0, asymmetry.HEALTHY_TASK_SD_LOG10 / np.sqrt(2), (tasks, 2))
        )
    else:
        person = population.thresholds(rng, "frontal").reshape(tasks, 2)
    patient, visits = SimulatedPatient.draw(rng, "", {}, tiring=True), []
    for factor in (deficit, later):
        day = rng.normal(0, change.DAY_SD_LOG10) + rng.normal(0, change.RUN_SD_LOG10, (tasks, 2))
        today = person + variable * day + np.log10([factor, 1])
        thresholds = dict(zip(population.tests, today.ravel().tolist(), strict=True))
        visits.append(visit(replace(patient, log_thresholds=thresholds), rng, protocol))
    return visits[0], visits[1]


def with_norms(own: Visit, controls: Sequence[Visit]) -> Visit:
    rows = [
        cohort.CohortVisit(str(n), "control", c.result.measurements())
        for n, c in enumerate(controls)
    ]
    update = {"basis": "clinic", "norms": model_norms(rows, SETTINGS.test_scales())}
    model = own.info.model.model_copy(update=update)
    return replace(own, info=own.info.model_copy(update={"model": model}))


def any_flag(found: Findings) -> bool:
    changed = any(flagged(each.comparison) for each in found.changes)
    return changed or found.fields_differ or bool(found.worse_than_controls)


def false_flags(
    people: Sequence[tuple[Visit, Visit]], controls: Sequence[Visit]
) -> Iterator[tuple[bool, bool, bool]]:
    """For each person, any flag: on a first visit, on a second, and on a second with norms."""
    rng = np.random.default_rng(0)
    for own, (first, second) in enumerate(people):
        others = rng.choice(np.delete(np.arange(len(controls)), own), CONTROLS, replace=False)
        normed = with_norms(second, [controls[other] for other in others])
        yield (
            any_flag(find(first)),
            any_flag(find(second, [first])),
            any_flag(find(normed, [first])),
        )


def share(flags: Sequence[bool]) -> str:
    low, high = error_interval(sum(flags), len(flags))
    return f"{np.mean(flags):.1%} ({low:.1%} to {high:.1%})"


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 600

    def people(count: int, start: int, **kind: object) -> list[tuple[Visit, Visit]]:
        return Parallel(-1)(delayed(two_visits)(start + n, **kind) for n in range(count))

    print(f"| {count} healthy: any flag | First visit | Second visit | Second visit, with norms |")
    print("|---" * 4 + "|")
    for variable, world in ((True, "Scattering as allowed"), (False, "The yardstick's")):
        standard = people(count, 0, variable=variable)
        controls = [first for first, _ in standard]
        rapid = people(count, count, variable=variable, protocol="rapid")
        for protocol, tested in (("standard", standard), ("rapid", rapid)):
            shares = map(share, zip(*false_flags(tested, controls), strict=True))
            print(f"| {world}, {protocol} | {' | '.join(shares)} |", flush=True)

    few = count // 5
    print(f"\n| {few} patients: one field's thresholds raised | Fields | Its full recovery |")
    print("|---" * 3 + "|")
    for deficit in (2, 3, 5):
        tested = people(few, 2 * count, variable=True, deficit=deficit)
        fields = [find(first).fields_differ for first, _ in tested]
        recovered = [
            any(c.field == "left" and c.comparison.overall.sign < 0 for c in found.changes)
            for found in (find(second, [first]) for first, second in tested)
        ]
        print(f"| ×{deficit} | {np.mean(fields):.0%} | {np.mean(recovered):.0%} |")


if __name__ == "__main__":
    main()
