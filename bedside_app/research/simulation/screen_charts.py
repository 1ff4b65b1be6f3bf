"""A screen's sensitivity against the size of a deficit and against minutes."""

from collections.abc import Mapping, Sequence

import numpy as np

from bedside_app.rendering.pages import figure_bytes
from bedside_app.research.simulation.charts import two_panels
from bedside_app.research.simulation.screening import DEFICITS, Screened, mean_minutes, share

# The people screened, by how many times their contralesional thresholds are raised.
ByDeficit = Mapping[float, Sequence[Screened]]

SIZES = (1, 1.5, 2, 3, 5)
_MINUTES = (3, 4, 6, 9)
HEADER = (
    "Deficit",
    *(f"Found by {minutes} min" for minutes in _MINUTES),
    "Found",
    "Told alike",
    "Undecided",
    "Mean minutes",
)
LEGEND = (
    "The deficit is in the contralesional field, on every task. For people with none, 'Found' "
    "counts any deficit that they were given. Minutes include teaching and checks."
)


def _share_found(size: float, people: Sequence[Screened], by_min: float = np.inf) -> float:
    """The deficit is in the left field. For healthy people, any deficit counts as found."""
    if size == 1:
        return share(people, *DEFICITS, by_min=by_min)
    return share(people, "left_worse", by_min=by_min)


def table(screened: ByDeficit) -> list[tuple[str, ...]]:
    """Rows under `HEADER`."""
    return [
        (
            _name(size),
            *(f"{_share_found(size, people, minutes):.0%}" for minutes in (*_MINUTES, np.inf)),
            f"{share(people, 'fields_alike'):.0%}",
            f"{share(people, 'undecided'):.0%}",
            f"{mean_minutes(people):.1f}",
        )
        for size, people in screened.items()
    ]


def plot(screened: ByDeficit) -> bytes:
    """A PNG of the share found against the size of the deficit, and against minutes."""
    figure, by_size, by_time = two_panels()
    by_size.plot(list(screened), [100 * _share_found(*each) for each in screened.items()], "ko-")
    by_size.set(xscale="log", ylim=(0, 100), ylabel="Deficit found (%)")
    by_size.set_xticks(list(screened), list(map(_name, screened)))
    by_size.minorticks_off()
    by_size.set_xlabel("Contralesional thresholds, as a multiple of the person's healthy ones")
    minutes = np.linspace(0, max(e.minutes for people in screened.values() for e in people), 100)
    for size, people in reversed(list(screened.items())):
        by_time.plot(
            minutes, [100 * _share_found(size, people, m) for m in minutes], label=_name(size)
        )
    by_time.set(xlabel="Minutes", xlim=(0, None))
    by_time.legend(frameon=False, loc="upper left", title="Deficit")
    return figure_bytes(figure, "png")


def _name(size: float) -> str:
    return "none" if size == 1 else f"×{size:g}"
