"""What is known of where the patient sees the dots."""

from collections import Counter, defaultdict

from bedside_app.domain.info import Details
from bedside_app.domain.names import FIELDS, Field, Slot, other_field
from bedside_app.engine.checks import Check, Checks


class Sight:
    def __init__(self, checks: Checks, details: Details, control_every: int) -> None:
        self.unseen: set[Field] = set()
        self._checks, self._control_every = checks, control_every
        self._passes: Counter[Field] = Counter()  # whole-field checks, since the last failure
        self._since_control: Counter[Field] = Counter()
        self._missed_with: dict[Field, set[str]] = defaultdict(set)  # tasks whose figures failed
        # These must pass a longer check, so that repeated tries cannot let a blind part through.
        self._suspect = {field for field in FIELDS if details.has_known_loss(field)}

    def opens(self, serves: Slot, field: Field) -> Check:
        """Before a field's first test. A run of slips gets one second, stricter, try."""
        if self._passes[field]:
            return True
        second_try = field not in self._suspect
        return (yield from self._whole(serves, field)) or (
            second_try and (yield from self._whole(serves, field))
        )

    def confirms(self, serves: Slot) -> Check:
        """A blind part passes one check by luck too often to let a raised threshold rest on it."""
        return self._passes[serves.field] > 1 or (yield from self._whole(serves, serves.field))

    def holds(self, serves: Slot) -> Check:
        """Before each test trial: now and then, one control trial."""
        field = serves.field
        if self._since_control[field] >= self._control_every:
            self._since_control[field] = 0
            if not (yield from self._checks.spot(serves)):
                self._doubt(field)
                return False
        self._since_control[field] += 1
        return True

    def is_lost(self, serves: Slot) -> Check:
        """After a field failed: is the fault the field's, or are this task's figures unclear?

        It is the field's if the figures pass in the other one, or if another task's failed too.
        """
        task, field, other = serves.task, serves.field, other_field(serves.field)
        self._missed_with[field].add(task)
        lost = len(self._missed_with[field]) > 1
        if not lost and other not in self.unseen:
            lost = yield from self._whole(serves, other)
            if not lost:
                self._missed_with[other].add(task)
        if lost:
            self.unseen.add(field)
        return lost

    def _whole(self, serves: Slot, field: Field) -> Check:
        if not (yield from self._checks.whole_field(serves, field, strict=field in self._suspect)):
            self._doubt(field)
            return False
        self._passes[field] += 1
        self._since_control[field] = 0
        self._missed_with[field].clear()
        return True

    def _doubt(self, field: Field) -> None:
        self._passes[field] = 0
        self._suspect.add(field)
