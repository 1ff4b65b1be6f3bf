import pytest

from bedside_app.display.tracking.fixation import Fixation
from tests.display.fakes import calibration_for
from tests.support.eyes import DirectTracker, Eyes


class Bench:
    def __init__(self, seed=0, **eyes):
        self.time_s, self.eyes = 0.0, Eyes(calibration_for(), seed, **eyes)
        self.fixation = Fixation(
            DirectTracker(self.eyes, lambda: self.time_s), calibration_for(), 2
        )

    def rests(self, **options):
        """Whether the eyes rest within about a second."""
        self.time_s += 0.3
        for _ in range(10):
            self.time_s += 0.08
            if self.fixation.rests_on_cross(self.time_s, **options):
                return True
        return False

    def trial(self, length_s=1.0):
        """Judged at every fourth step, as well as at the end."""
        start_s = self.time_s
        while (time_s := self.time_s + 0.2) < start_s + length_s:
            self.time_s = time_s
            if (judged := self.fixation.judge(start_s, time_s, time_s)).broke:
                return judged
        self.time_s = start_s + length_s + 0.3
        return self.fixation.judge(start_s, start_s + length_s, self.time_s)


@pytest.mark.parametrize("rate_hz", [60, 150])
def test_a_look_is_caught_and_measured_and_steady_eyes_pass(rate_hz):
    bench, steady = Bench(rate_hz=rate_hz), []
    for target in [7, -7, 4j] * 5:
        assert bench.rests()
        steady.append(bench.trial())
        bench.eyes.look(target, bench.time_s + 0.23, 0.25)
        looked = bench.trial()
        assert looked.broke
        assert 2 < looked.deviation_deg < abs(target) + 1.5
    assert not any(judged.broke for judged in steady)
    assert sum(judged.deviation_deg is not None for judged in steady) >= 14


@pytest.mark.parametrize(
    ("length_s", "blink_s", "tracked"), [(1, 0.12, True), (1, 0.4, False), (0.3, 0.1, False)]
)
def test_a_blink_is_no_break_and_a_long_one_is_not_steady_fixation(length_s, blink_s, tracked):
    bench = Bench(noise_deg=0.2)
    for number in range(10):
        assert bench.rests()
        bench.eyes.blink(bench.time_s + 0.06 + number * length_s / 30, blink_s)
        judged = bench.trial(length_s)
        assert (judged.broke, judged.deviation_deg is not None) == (False, tracked)


def test_hidden_eyes_neither_rest_nor_break():
    bench = Bench()
    bench.eyes.hidden = True
    assert not bench.rests(reminded=True)
    assert bench.trial() == (None, False)
    assert bench.fixation.position(bench.time_s) is None


def test_slow_drift_is_followed_up_to_a_limit_and_a_look_against_it_is_still_caught():
    bench = Bench(noise_deg=0.3)
    for number in range(27):
        bench.eyes.offset_deg = 0.1 * number
        assert bench.rests()
        assert bench.trial().deviation_deg < 1.5
    bench.eyes.look(-3.5, bench.time_s + 0.2, 0.3)  # The tracker puts this 1° from the cross.
    assert bench.trial().broke
    bench.eyes.offset_deg = 3.6
    assert not bench.rests(reminded=True)


def test_a_sudden_shift_is_taken_for_drift_only_after_a_reminder():
    bench = Bench(noise_deg=0.3)
    assert bench.rests()
    bench.eyes.offset_deg = 2.4j
    assert not bench.rests()
    assert bench.rests(reminded=True)
    assert bench.trial().deviation_deg < 1.2
