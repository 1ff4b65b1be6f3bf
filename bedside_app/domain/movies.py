"""The stimuli, made with a session's settings."""

from bedside_app.domain.settings import Settings
from stimuli import Movie, generate, generate_control


def moving(settings: Settings, task: str, level: float, answer: str, seed: int) -> Movie:
    own = settings.tasks[task].stimulus
    return generate(task, level, answer, seed, settings=settings.stimulus, task_settings=own)


def still(settings: Settings, task: str, answer: str, seed: int, part: str, field: str) -> Movie:
    return generate_control(
        task,
        answer,
        seed,
        part=part,
        field=field,
        settings=settings.stimulus,
        task_settings=settings.tasks[task].stimulus,
    )


def sample(settings: Settings, task: str) -> Movie:
    """The task's first choice at its easiest level."""
    chosen = settings.tasks[task]
    return moving(settings, task, chosen.easiest, next(iter(chosen.choices)), seed=0)
