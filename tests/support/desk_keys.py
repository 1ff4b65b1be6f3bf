"""All that tests know of the desk's keys. The tests on Linux and under Wine both go by these."""

TITLE = "Bedside"


def fill_in(screen, patient):
    """A new session for a patient aged 71, 12 days after a right stroke."""
    screen.focus(TITLE)
    screen.key("alt+n")
    screen.type(f"{patient}\tR\t71\t12")


def choose_touch(screen):
    screen.key("alt+r", "T")


def choose_the_second_screen(screen):
    screen.key("alt+y", "down")


def start(screen):
    screen.key("alt+s")


def acknowledge_the_end(screen):
    """Leaves the desk on the session that has just ended."""
    screen.focus("Session over")
    screen.key("return")
    screen.wait_until(lambda: not screen.titles("^Session over$"), "the message to close")
    screen.focus(TITLE)


def resume(screen):
    screen.key("alt+r")
    screen.focus("Go on with this visit")
    screen.key("return")


def open_report(screen):
    """Ignored while the desk is busy, so a test may try it again and again."""
    screen.key("alt+o")
    screen.xdotool("sleep", 0.3)  # Qt clicks after 0.1 s, and each new press puts that off
