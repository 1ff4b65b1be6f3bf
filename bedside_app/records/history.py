"""Which of a person's earlier visits a session is compared with."""

from collections.abc import Callable, Sequence

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import Settings, stimulus_differences
from bedside_app.records.earlier import EarlierVisit, digest_of
from bedside_app.scoring.change import Baseline, History


def history_from(
    visits: Sequence[EarlierVisit], settings: Settings, load: Callable[[str], Baseline]
) -> History:
    """The baseline is the latest trusted visit with the same dots. Undecided ones come last."""
    trusted = [visit for visit in visits if visit.reliability != "poor"]
    found: list[Baseline] = []
    for visit in sorted(trusted, key=lambda each: each.conclusion in (None, "undecided")):
        try:
            loaded = load(visit.id)
        except BedsideError:  # it is damaged, and says so when it is opened itself
            continue
        stimulus = loaded.info.settings.stimulus_signature()
        if not stimulus_differences(stimulus, settings.stimulus_signature()):
            found.append(loaded)
        if len(found) == 2:
            break
    return History(digest_of(visits), *found)
