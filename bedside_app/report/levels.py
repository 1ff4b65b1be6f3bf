"""Where a test's mark goes in the first page's pictures."""

from typing import NamedTuple

from bedside_app.domain.names import Slot
from bedside_app.report.visits import Visit
from bedside_app.scoring.summary import is_only_a_bound

SHORT_RUN_KEY = "A grey line shows how far a short run may be off."


class Level(NamedTuple):
    """A log10 threshold. Only a short run is drawn with its interval, from `best` to `worst`."""

    log: float
    best: float
    worst: float
    failed_easiest: bool = False


def level_of(visit: Visit, slot: Slot) -> Level | None:
    """None for a test that does not count, or has too few trials to be placed."""
    if slot not in visit.counted:
        return None
    test, task = visit.scores[slot], visit.info.settings.tasks[slot.task]
    if test.threshold is None:
        return Level(task.scale.top, task.scale.top, task.scale.top, failed_easiest=True)
    if is_only_a_bound(test, task) and test.person_high is None:
        return None
    log = task.scale.to_log(test.threshold)
    if test.status != "partial":
        return Level(log, log, log)
    ends = test.person_low or task.hardest, test.person_high or task.easiest
    return Level(log, task.scale.to_log(ends[0]), task.scale.to_log(ends[1]))
