"""Which test comes next, and when the session has its answer."""

from collections.abc import Collection, Mapping

import numpy as np

from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import FIELDS, SCORED, LesionSide, Slot, contralesional_field
from bedside_app.engine.measuring import Run
from bedside_app.scoring.prediction import stimulus_mismatch
from models.lesion.belief import Belief, Curve, normal_on_grid
from models.lesion.information import bits_about_group
from models.thresholds.psychometric import Array


class Planner:
    def __init__(self, info: SessionInfo, runs: Mapping[Slot, Run]) -> None:
        self._settings, self._model, self._runs = info.settings, info.model, runs
        self._protocol = info.settings.protocol(info.protocol)
        self._model_fits = not stimulus_mismatch(info.model, info.settings.stimulus_signature())
        self.side: LesionSide = info.planned_side

    @property
    def predicts(self) -> bool:
        return self._model_fits and contralesional_field(self.side) is not None

    def order(self) -> list[Slot]:
        """The model's order, then any tests that it lacks. With no lesion side, pair by pair."""
        ranks = {test: rank for rank, test in enumerate(self._model.order)}

        def rank(slot: Slot) -> int:
            sides = [self.side] if contralesional_field(self.side) else FIELDS
            return min(ranks.get(slot.name(side), len(ranks)) for side in sides)

        return sorted(self._runs, key=rank)

    def open_tests(self) -> list[Slot]:
        return [slot for slot in self.order() if not self._runs[slot].closed]

    def next_block(
        self, taught: Collection[str], *, spent_min: float, may_settle: bool
    ) -> tuple[Slot, int | None] | None:
        """An open test and its number of trials (None for all), or None once settled."""
        waiting = self.open_tests()
        settles = may_settle and self._protocol.stop == "settled"
        # An examiner who goes on past "settled" wants whole thresholds.
        adapts = self._protocol.order == "adaptive" and (
            settles or self._protocol.stop == "battery"
        )
        known = [slot for slot in waiting if self._column(slot) is not None]
        if not (settles or adapts) or not self.predicts:
            return waiting[0], None

        belief, rapid = self._belief(), self._settings.rapid
        rates = {slot: self._bits_per_minute(belief, slot, taught) for slot in known}
        if settles and self._scored():
            confidence = self._model.pooled(self._model.probabilities(belief)).max()
            # A tiring patient's later minutes cost more, so they must tell more.
            worth = rapid.min_bits_per_min * spent_min / rapid.typical_min
            if confidence >= rapid.settled_p or max(rates.values(), default=0) < worth:
                return None
        if adapts and rates:
            return max(rates, key=rates.__getitem__), rapid.block_trials
        return waiting[0], None

    def expected_threshold(self, slot: Slot) -> Array | None:
        """What the patient's other tests imply for this one, as weights on its grid."""
        column = self._column(slot)
        if column is None or not self.predicts or self._protocol.placement != "bayesian":
            return None
        belief = self._belief(without=slot)
        by_group = normal_on_grid(self._runs[slot].fit.grid, *belief.marginal(column))
        return np.asarray(self._model.probabilities(belief) @ by_group)

    def _column(self, slot: Slot) -> int | None:
        name = slot.name(self.side)
        return self._model.order.index(name) if name in self._model.trained_tests else None

    def _scored(self) -> list[tuple[int, Run]]:
        return [
            (column, run)
            for slot, run in self._runs.items()
            if run.verdict.status in SCORED and (column := self._column(slot)) is not None
        ]

    def _belief(self, without: Slot | None = None) -> Belief:
        belief = self._model.belief()
        for column, run in self._scored():
            if run.slot != without:
                belief = belief.observe(column, Curve.of(run.fit))
        return belief

    def _bits_per_minute(self, belief: Belief, slot: Slot, taught: Collection[str]) -> float:
        settings, trials = self._settings, self._settings.rapid.block_trials
        trial_s = settings.tasks[slot.task].trial_s
        seconds = trials * trial_s + settings.minutes.change_s
        if slot.task not in taught:
            # Teaching serves both fields, and so is paid for by about two blocks.
            seconds += (settings.minutes.teach_s + 5 * trial_s) / 2
        column = self._model.order.index(slot.name(self.side))
        bits = bits_about_group(self._model, belief, column, self._runs[slot].scale, trials)
        return bits / (seconds / 60)
