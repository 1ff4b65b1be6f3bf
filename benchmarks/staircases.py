"""One threshold: our two placements beside the yardstick and PsychoPy's handlers."""

import time

import numpy as np
from psychopy import logging
from psychopy.data import QuestPlusHandler, StairHandler

from bedside_app.domain.settings import load_settings
from bedside_app.engine.progress import TestProgress
from benchmarks.common import table
from models.simulation.patients import SimulatedPatient
from models.simulation.yardstick import reversal_mean
from models.thresholds.placement import most_informative_level
from models.thresholds.psychometric import weibull_correct

SEED, PATIENTS, QUEST_PATIENTS, EQUAL_TRIALS = 20270103, 3000, 600, 50
SETTINGS = load_settings()
TASK = "form"
SCALE = SETTINGS.tasks[TASK].scale


def ours(bayesian, trials=None):
    def measure(answers_correctly):
        test = TestProgress.untested(SETTINGS.tasks[TASK], SETTINGS, raised_above=SCALE.top)
        while test.trials < trials if trials else not test.has_enough:
            level = most_informative_level(test.fit) if bayesian else test.staircase.level
            test = test.after(level, answers_correctly(level), SETTINGS)
        return test.estimate.median, test.trials, (test.estimate.low, test.estimate.high)

    return measure


def stair_handler(answers_correctly):
    steps = {"stepSizes": [0.3, 0.2, 0.1], "stepType": "log", "nUp": 1, "nDown": 3}
    handler = StairHandler(100, nReversals=99, nTrials=99, minVal=1, maxVal=100, **steps)
    for _, level in zip(range(EQUAL_TRIALS), handler, strict=False):
        handler.addResponse(int(answers_correctly(level)))
    return np.log10(handler.reversalIntensities[-6:] or [level]).mean(), EQUAL_TRIALS, None


def quest_plus(answers_correctly):
    """It gets our levels, slopes and lapse rates, and a grid of thresholds half as fine."""
    levels = np.arange(0, 2.01, 0.05).round(2)
    handler = QuestPlusHandler(
        nTrials=EQUAL_TRIALS,
        intensityVals=levels,
        thresholdVals=np.arange(-0.3, 2.6, 0.05),
        slopeVals=[1.2, 1.6, 2.1, 2.8, 3.8],
        lowerAsymptoteVals=0.5,
        lapseRateVals=[0.01, 0.035, 0.07, 0.12],
        responseVals=["right", "wrong"],
        stimScale="log10",
    )
    for level in handler:
        handler.addResponse("right" if answers_correctly(10**level) else "wrong")
    found = handler.paramEstimate
    # Its threshold is the curve's 63% point: move it to where the patient is 79.4% correct.
    above = np.linspace(-1, 1, 2001)
    curve = weibull_correct(above, found["slope"], found["lapseRate"], 0.5)
    at_its_threshold = 1 - found["lapseRate"] - (0.5 - found["lapseRate"]) / np.e
    return found["threshold"] - np.interp(at_its_threshold, curve, above), EQUAL_TRIALS, None


def try_on_patients(measure, count):
    errors, trials, covered, busy_s = [], [], [], 0
    for number in range(count):
        rng = np.random.default_rng([SEED, number])
        true = rng.uniform(0.8, 1.8)
        patient = SimulatedPatient.draw(rng, "", {TASK: true})

        def answers_correctly(level, rng=rng, patient=patient):
            nonlocal busy_s
            busy_s += time.perf_counter()
            correct = rng.random() < patient.chance_correct(TASK, level, SCALE)
            busy_s -= time.perf_counter()
            return correct

        busy_s -= time.perf_counter()
        found, taken, interval = measure(answers_correctly)
        busy_s += time.perf_counter()
        errors.append(found - true)
        trials.append(taken)
        covered += [interval[0] <= true <= interval[1]] if interval else []
    cover = f"{np.mean(covered):.1%}" if covered else ""
    error = float(np.sqrt(np.mean(np.square(errors))))
    return np.mean(trials), f"{np.mean(errors):+.3f}", error, cover, 1000 * busy_s / sum(trials)


def main():
    logging.console.setLevel(logging.CRITICAL + 1)
    headings = ("Method", "Trials", "Bias, log10", "RMS error", "Interval covers", "ms a trial")
    own_stop = {
        "Yardstick: reversal mean": lambda respond: (*reversal_mean(respond, SCALE), None),
        "Bedside, staircase": ours(bayesian=False),
        "Bedside, Bayesian": ours(bayesian=True),
    }
    rows = [(name, *try_on_patients(measure, PATIENTS)) for name, measure in own_stop.items()]
    table("One threshold, each with its own stopping rule", headings, rows)
    equal = {
        "PsychoPy `QuestPlusHandler`": quest_plus,
        "PsychoPy `StairHandler`": stair_handler,
        "Bedside, staircase": ours(bayesian=False, trials=EQUAL_TRIALS),
        "Bedside, Bayesian": ours(bayesian=True, trials=EQUAL_TRIALS),
    }
    rows = [(name, *try_on_patients(measure, QUEST_PATIENTS)) for name, measure in equal.items()]
    rows = [(*row, f"{rows[0][-1] / row[-1]:.0f}x") for row in rows]
    table("One threshold, at equal trials", (*headings, "Faster than QUEST+"), rows)


if __name__ == "__main__":
    main()
