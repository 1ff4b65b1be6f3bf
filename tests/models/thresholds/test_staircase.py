import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from models.simulation.yardstick import reversal_mean
from models.thresholds.scale import Scale
from models.thresholds.staircase import Staircase

SCALE = Scale(hardest=1, easiest=100, offset=0, guess_rate=0.5)
ORACLE = """
import sys
from psychopy.data import StairHandler
stairs = StairHandler(100, stepSizes=0.1, stepType="log", nUp=1, nDown=3, nTrials=999,
                      maxVal=100, minVal=1)
for answer, level in zip(sys.argv[1], stairs):
    print(round(level, 4))
    stairs.addResponse(int(answer))
"""


def levels(answers, steps=(0.3, 0.2, 0.1)):
    staircase, shown = Staircase(SCALE, steps), []
    for answer in answers:
        shown.append(staircase.level)
        staircase.update(answer in (True, "1"))
    return shown


def test_agrees_with_psychopys_stair_handler():
    answers = "1111110" + "1111110101110011111111101110" * 3
    oracle = subprocess.run([sys.executable, "-c", ORACLE, answers], capture_output=True, text=True)
    assert levels(answers, [0.1]) == [float(line) for line in oracle.stdout.split()]


def test_descends_fast_and_forgives_a_first_slip():
    assert [round(level) for level in levels("111011111")] == [100, 50, 25, 13, 20, 20, 20, 16, 16]
    assert levels("0111")[1:] == levels("111")


@given(st.lists(st.booleans(), max_size=100))
def test_stays_in_range(answers):
    assert all(1 <= level <= 100 for level in levels(answers))


def test_the_yardstick_brackets_a_sharp_threshold():
    threshold, trials = reversal_mean(lambda level: level > 14, SCALE)
    assert 12 < 10**threshold < 17
    assert trials < 40
    assert reversal_mean(lambda level: True, SCALE) == (0, 80)
