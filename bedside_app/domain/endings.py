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


def describe_ending(ending: Ending | None) -> str:
    """A phrase that can follow the protocol's name. None is a session that is still open."""
    return _WORDS[ending]
