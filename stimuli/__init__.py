"""Makes the random-dot stimuli, as dot positions in degrees.

Each task is a module of the same name that defines `TASK`. The shipped ones are in `tasks/`, and a
clinic's own may lie there or beside this file.
"""

from stimuli.catalogue import check_task, generate, generate_control, picture
from stimuli.shapes import Picture
from stimuli.task import Movie

__all__ = ["Movie", "Picture", "check_task", "generate", "generate_control", "picture"]
