"""How often a report flags a healthy person, and how often a change: through the real engine.

A number after the name sets how many people.
"""

import sys
from collections import Counter

import numpy as np
from joblib import Parallel, delayed

from bedside_app.domain.names import Verdict
from bedside_app.report.findings import find
from bedside_app.report.visits import Visit
from bedside_app.research.simulation.screening import DEFICITS
from bedside_app.scoring.scores import score_session
from benchmarks.common import table
from models.comparison.controls import build_norms
from models.lesion.cohort import CohortVisit
from tests.support.patients import SETTINGS
from tests.support.visits import two_visits

FIRST_SEED = 50_000  # no setting was chosen by looking at these people
CHANGES = {
    "No change": ((1, 1), (1, 1)),
    "Practice halves both fields' thresholds": ((3, 1), (1.5, 0.5)),
    "One field recovers from ×2": ((2, 1), (1, 1)),
    "One field recovers from ×3": ((3, 1), (1, 1)),
}
KINDS = ("better", "worse", "narrowed", "gain", "loss")


def change(seed, first, second, protocol):
    earlier, now = two_visits(seed, first, second, protocol=protocol)
    return next((each.kind for each in find(now, [earlier]).changes), None)


def screened(seed):
    """One person when healthy, and with both fields raised fourfold."""
    return two_visits(seed, (1, 1), (4, 4), protocol="screen")


def against(norms, visit):
    """The conclusion with these norms, and whether any one test is flagged."""
    info, tests = visit.info.model_copy(update={"norms": norms}), visit.result.tests
    verdicts = {test.slot: Verdict(test.status) for test in tests}
    result = score_session(info, visit.events, verdicts, visit.result.ending)
    return result.conclusion.code, bool(find(Visit(info, result, visit.events)).worse_than_controls)


def with_norms(count):
    people = Parallel(-1)(delayed(screened)(FIRST_SEED + number) for number in range(2 * count))
    rng, rows = np.random.default_rng(0), []
    scales = {name: task.scale for name, task in SETTINGS.tasks.items()}
    for size in (5, 20, 100):
        healthy, raised = [], []
        for own, (well, ill) in enumerate(people):
            others = rng.choice(np.delete(np.arange(len(people)), own), size, replace=False)
            controls = [
                CohortVisit(str(n), "control", people[n][0].result.measurements()) for n in others
            ]
            norms = build_norms(controls, scales, stimulus=SETTINGS.stimulus_signature())
            healthy.append(against(norms, well))
            raised.append(against(norms, ill))
        shares = (
            np.mean([code == "both_raised" for code, _ in healthy]),
            np.mean([code in DEFICITS for code, _ in healthy]),
            np.mean([flag for _, flag in healthy]),
            np.mean([code == "both_raised" for code, _ in raised]),
            np.mean([code == "fields_alike" for code, _ in raised]),
        )
        rows.append((size, *(f"{share:.1%}" for share in shares)))
    headings = ("Controls", "Healthy: `both_raised`", "Any deficit", "Any one test flagged")
    headings += ("Both ×4: `both_raised`", "`fields_alike`")
    table(f"{len(people)} screens against norms from screened volunteers", headings, rows)


def main():
    count, rows = int(sys.argv[1]) if sys.argv[1:] else 100, []
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    for protocol in ("screen", "standard"):
        for name, factors in CHANGES.items():
            kinds = Counter(Parallel(-1)(delayed(change)(s, *factors, protocol) for s in seeds))
            rows.append((name, protocol, *(f"{kinds[kind] / count:.1%}" for kind in KINDS)))
    headings = (
        "A field better",
        "A field worse",
        "Gap narrowed",
        "A gain: may be practice",
        "Both worse",
    )
    table(
        f"Change between two visits, {count} people a row", ("Truth", "Protocol", *headings), rows
    )
    with_norms(count)


if __name__ == "__main__":
    main()
