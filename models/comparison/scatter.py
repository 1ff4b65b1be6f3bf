"""How far a healthy person's thresholds scatter beyond their sampling error, as SDs in log10.

The measured ones come from children on another coherence stimulus (Joo et al. 2017), and
benchmarks/thresholds.py repeats the measurement.
"""

# Measured: each of two staircases whose trials are interleaved.
MIXED_RUN_SD = 0.09
# Measured: each of two staircases run one after the other, as the person's state wanders.
BLOCKED_RUN_SD = 0.19

# Assumed: controls' fields do not differ on average (Rana et al. 2011, Fig. 1), but one person's
# may, by about 17% on every task together, and by about 12% more on any one task.
HEALTHY_FIELD_SD = 0.07
HEALTHY_TASK_SD = 0.05
# Assumed: practice or fatigue between two blocks. The same field tends to go first, so this does
# not average out over tasks.
ORDER_SD = 0.05
# Assumed: a good or a bad day moves all of a visit's thresholds together, by about 12%.
DAY_SD = 0.05
# Assumed: people differ by this much on every task together, and by this much more on each.
PERSON_SD = 0.1
PERSON_TASK_SD = 0.09
# Assumed: the normal levels in config.yaml may be off by about 1.5 times together, and by about
# 1.3 times more for each task.
NORMAL_LEVELS_SD = 0.176
NORMAL_LEVEL_TASK_SD = 0.114


def run_sd(*, mixed: bool) -> float:
    return MIXED_RUN_SD if mixed else BLOCKED_RUN_SD
