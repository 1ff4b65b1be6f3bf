"""How a session ended, in the words that the window, the desk and the reports share."""

from bedside_app.domain.names import Ending

_WORDS: dict[Ending | None, str] = {
    None: "not finished",
    "stopped": "stopped by the examiner",
    "settled": "ended by itself",
    "budget": "ended when time was up",
    "finished": "run to its end",
    "faded": "ended early, as easy trials began to fail",
    "guessing": "ended early, as the answers were no better than guessing",
    "no_motion": "ended early, as no motion task was passed",
    "nothing_seen": "ended early, as nothing was seen",
}

LOOKS_THE_SAME = "Loss of motion vision in both fields would look the same."
# The endings that cast doubt on the answers, each with the alert that the result then gives.
DOUBTFUL_ENDINGS: dict[Ending | None, str] = {
    "guessing": "The answers were no better than guessing, even for still figures, so the "
    "session ended early.",
    "no_motion": "Still figures were seen, but the motion tasks were not passed, so the session "
    f"ended early. {LOOKS_THE_SAME}",
    "faded": "Easy trials that were passed earlier began to fail, so the session ended early and "
    "the last answers are not scored.",
}

_ADVICE: dict[Ending | None, str] = {
    "settled": "The session ended because it has answered its question.",
    "budget": "The time budget is used up.",
    "faded": "After a rest, you can try to go on.",
}


def describe_ending(ending: Ending | None) -> str:
    """A phrase that can follow the protocol's name. None is a session that is still open."""
    return _WORDS[ending]


def advice_on_going_on(ending: Ending | None, *, undecided: bool) -> str | None:
    """For the examiner, when a session has ended by itself and could be taken up again."""
    if ending == "settled" and undecided:
        return "Some tasks are still undecided. Going on may decide them."
    return _ADVICE.get(ending)
