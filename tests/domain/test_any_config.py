"""Any config either works or gets a message."""

import random

import pytest
import yaml

from bedside_app import BedsideError
from bedside_app.domain import movies
from bedside_app.domain.settings import load_settings
from bedside_app.scoring.summary import describe_score
from tests.support.patients import start

VALUES = [
    *("0", "-1", "1", "2", "0.00001", "1.00001", "0.5000001", "0.9999999", "89.9", "99.9999"),
    *("1000", "1e308", "1e-320", ".inf", ".nan", "9" * 5000, "0x1F", "1_0", "1:30", "1,5"),
    *("", "~", "''", "yes", "2026-13-45", "2026-01-02", "text", '"\\0"', "'{0}'", "!!binary YQ=="),
    *("[]", "{}", "[1]", "[[]]", "[a, a]", "{1.5: 1}", "{~: 1}", "{[a]: 1}", "!!set {a}", "<<"),
    *("=", "!!float x", "&a [*a]", "&a {k: *a}", "*nowhere", "[" * 600 + "]" * 600),
    *("percent", "ratio", "mixed", "blocked", "screen", "conclusion", "settled", "adaptive"),
]


def paths(section, above=()):
    for key, value in section.items():
        yield (*above, key)
        if isinstance(value, dict):
            yield from paths(value, (*above, key))


PATHS = list(paths(load_settings().model_dump()))


def works_or_explains(tmp_path, text, seed):
    (tmp_path / "config.yaml").write_text(text)
    try:
        settings = load_settings(tmp_path / "config.yaml")
    except BedsideError as error:
        assert "config.yaml" in str(error)
        assert len(str(error)) < 1500
        return False
    rng = random.Random(seed)
    protocol = next((name for name in settings.protocols if f" {name}:" in text), None)
    task = next((name for name in settings.tasks if f" {name}:" in text), None)
    protocol = protocol or rng.choice(list(settings.protocols))
    session = start(seed, config=settings, protocol=protocol, tasks=task and [task])
    while (trial := session.next_trial()) and trial.index < 45:
        session.answer(trial.correct_choice if rng.random() < 0.9 else trial.choices[0])
    for name in session.settings.tasks if task else ["speed"]:
        for level in (settings.tasks[name].hardest, settings.tasks[name].easiest):
            assert movies.moving(settings, name, level, next(iter(settings.tasks[name].choices)), 1)
    assert session.outlook().minutes_left >= 0
    assert all(describe_score(test, settings.tasks[test.task]) for test in session.result().tests)
    return True


def nested(path, value):
    return "\n".join("  " * depth + f"{key}:" for depth, key in enumerate(path)) + f" {value}"


def test_a_random_value_anywhere(tmp_path):
    rng = random.Random(2027)
    texts = [nested(rng.choice(PATHS), rng.choice(VALUES)) for _ in range(300)]
    worked = [works_or_explains(tmp_path, text, seed) for seed, text in enumerate(texts)]
    assert 30 < sum(worked) < 270


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ({"tasks": {"form": {"hardest": 0.00001}}}, "hardest must be at least"),
        ({"tasks": {"speed": {"unit": "percent"}}}, "unit of speed is ratio"),
        ({"screen": {"tasks": ["coherance"]}}, "screen.tasks.*coherance"),
    ],
)
def test_a_value_that_would_mislead_is_refused(tmp_path, override, cause):
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(override))
    with pytest.raises(BedsideError, match=cause):
        load_settings(tmp_path / "config.yaml")


def test_another_range_is_not_comparable():
    session = start(config={"tasks": {"form": {"easiest": 80}}})
    assert "form.easiest 100 against 80" in session.notices[0]
