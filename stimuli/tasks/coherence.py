"""Signal dots drift one of four ways through noise. The level is their percentage."""

from stimuli.dots import animate, drift
from stimuli.shapes import DOWN, LEFT, RIGHT, UP, Picture, arrow
from stimuli.task import PERCENT, Movie, Request, Task

HEADINGS = {"up": UP, "down": DOWN, "left": LEFT, "right": RIGHT}


def _movie(level: float, request: Request) -> Movie:
    dots = animate(drift(HEADINGS[request.answer]), request, percent=level)
    return Movie(intervals=(dots,), step_s=request.settings.step_s)


TASK = Task(
    pictures={
        answer: Picture((arrow(-0.95 * heading, 0.95 * heading, head=0.5, width=0.4),))
        for answer, heading in HEADINGS.items()
    },
    levels=PERCENT,
    movie=_movie,
)
