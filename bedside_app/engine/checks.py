"""Easy trials that ask whether the patient can see, understand and still do the task."""

import math
from collections.abc import Generator
from itertools import cycle

from bedside_app.domain.names import FIELDS, PARTS, Field, Kind, Part, Place, Slot
from bedside_app.domain.settings import Settings
from bedside_app.engine.measuring import log_odds_able
from bedside_app.engine.trial import Request

# Yields trials, is told whether each was answered correctly, and returns whether it was passed.
Check = Generator[Request, bool, bool]


class Checks:
    """Each check is a sequential test, so a patient who is able gets through it quickly."""

    def __init__(self, settings: Settings) -> None:
        self._tasks, self._rules = settings.tasks, settings.checks
        self._parts = {field: cycle(PARTS) for field in FIELDS}

    def practice(self, serves: Slot, place: Place) -> Check:
        request = self._request("practice", serves.task, place, serves, feedback=True)
        return self._until_decided(request, self._rules.practice_odds)

    def recheck(self, serves: Slot, task: str, place: Place) -> Check:
        request = self._request("practice", task, place, serves)
        return self._until_decided(request, self._rules.recheck_odds)

    def whole_field(self, serves: Slot, field: Field, *, strict: bool = False) -> Check:
        """Every part must pass on its own, since field loss is often partial."""
        odds = self._rules.practice_odds if strict else self._rules.control_odds
        for part in PARTS:
            request = self._request("control", serves.task, field, serves, part=part)
            if not (yield from self._until_decided(request, odds)):
                return False
        return True

    def spot(self, serves: Slot) -> Check:
        """One control trial, in each part in turn, and more there only after an error."""
        part = next(self._parts[serves.field])
        request = self._request("control", serves.task, serves.field, serves, part=part)
        return (yield request) or (
            yield from self._until_decided(request, self._rules.control_odds)
        )

    def _request(
        self,
        kind: Kind,
        task: str,
        place: Place,
        serves: Slot,
        *,
        part: Part | None = None,
        feedback: bool = False,
    ) -> Request:
        level = self._tasks[task].easiest
        return Request(
            task=task,
            field=place,
            kind=kind,
            level=level,
            serves=serves,
            part=part,
            feedback=feedback,
        )

    def _until_decided(self, request: Request, pass_odds: float) -> Check:
        guess_rate = self._tasks[request.task].scale.guess_rate
        passing, failing = math.log(pass_odds), -math.log(self._rules.fail_odds)
        log_odds = 0.0
        for _ in range(self._rules.max_trials):
            log_odds += log_odds_able((yield request), self._rules.able_p, guess_rate)
            if not failing < log_odds < passing:
                break
        return log_odds > 0
