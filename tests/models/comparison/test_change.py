from benchmarks.thresholds import joo_trials, repeats_flagged
from models.comparison.change import RUN_SD_LOG10


def test_about_one_real_repeat_in_twenty_is_flagged(shared_data):
    _, flags = repeats_flagged(joo_trials(shared_data), [1e-6, RUN_SD_LOG10])
    without, allowed = flags.mean(axis=0)
    assert 0.03 < allowed < 0.065
    assert without > 0.1
