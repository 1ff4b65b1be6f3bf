"""Real staircases (Joo et al. 2017), read through Bedside's fit."""

from itertools import combinations

import numpy as np
import pandas as pd

from models.thresholds.psychometric import Fit
from models.thresholds.scale import Scale

SCALE = Scale(hardest=1, easiest=100, offset=0, guess_rate=0.5)


def joo_trials(folder):
    """Without the catch trials, as Bedside fits test trials alone."""
    trials = pd.read_csv(folder / "joo2017_quest_coherence_trials.csv").query("staircase > 0")
    return trials.assign(level=100 * trials.coherence)


def fit(trials):
    fitted = Fit(SCALE)
    for level, correct in zip(trials.level.tolist(), trials.correct.tolist(), strict=True):
        fitted.add(level, bool(correct))
    return fitted


def staircase_pairs(trials):
    """(child, fit, fit) for the two staircases of a run, and for like ones of successive runs."""
    keys = ["subject", "session", "run", "staircase"]
    fits = {key: fit(own) for key, own in trials.groupby(keys)}

    def pairs(later):
        found = ((key[0], first, fits.get(later(*key))) for key, first in fits.items())
        return [pair for pair in found if pair[2]]

    interleaved = pairs(lambda child, day, run, staircase: (child, day, run, staircase + 1))
    successive = pairs(lambda child, day, run, staircase: (child, day, run + 1, staircase))
    return interleaved, successive


def run_pairs(trials):
    """(child, fit, fit) for every two whole runs of one day."""
    return [
        (child, *pair)
        for (child, _), day in trials.groupby(["subject", "session"])
        for pair in combinations([fit(run) for _, run in day.groupby("run")], 2)
    ]


def scatter_beyond_sampling(pairs):
    """The likeliest SD of each fit about its pair's level, in log10, with its 95% interval."""
    grid, sds = pairs[0][1].grid, np.arange(0.005, 0.4, 0.005)
    first, second = (np.array([pair[n].likelihood() for pair in pairs]) for n in (1, 2))
    medians = [pair[n].estimate().median for pair in pairs for n in (1, 2)]
    levels = np.exp(-(((grid - np.mean(medians)) / np.std(medians)) ** 2) / 2)
    fits = []
    for sd in sds:
        scatter = np.exp(-(((grid[:, None] - grid) / sd) ** 2) / 2)
        scatter /= scatter.sum(axis=0)
        fits.append(np.log((first @ scatter) * (second @ scatter) @ levels).sum())
    plausible = sds[np.array(fits) > max(fits) - 1.92]
    return sds[np.argmax(fits)], plausible[0], plausible[-1]
