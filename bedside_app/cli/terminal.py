"""Tables and results in the terminal, where users' text is never read as markup."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

if TYPE_CHECKING:
    from bedside_app.research.simulation.responder import Responder
    from bedside_app.session import Session


def print_columns(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Plain aligned columns. Rich's own tables take seconds over thousands of rows."""
    lines = [header, *rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    padded = (
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)
        )
        for line in lines
    )
    print("\n".join(line.rstrip() for line in padded))


def print_result(session: "Session") -> None:
    from bedside_app.scoring.summary import describe_score, percent

    result, tasks = session.result(), session.settings.tasks
    rows = [
        (test.test, test.field, describe_score(test, tasks[test.task]), str(test.trials))
        for test in result.tests
    ]
    print()
    print_columns(("Test", "Field", "Threshold (95% interval)", "Trials"), rows)
    print()
    for finding in result.prediction.findings if result.prediction else []:
        print(f"{percent(finding.probability):>5}  {finding.label}")
    print("\n".join(result.summary))


def narrate(session: "Session", respond: "Responder") -> None:
    """Sits a session, with the test and the best fit so far each time that the test changes."""
    from bedside_app.scoring.summary import describe_score, percent

    print(f"{'Test':<21} {'Threshold (95% interval)':<30} Best fit so far")
    while (trial := session.next_trial()) is not None:
        session.answer(respond(trial))
        following = session.next_trial()
        if following is None or following.serves != trial.serves:
            result = session.result()
            [test] = [test for test in result.tests if test.slot == trial.serves]
            line = f"{test.test:<21} {describe_score(test, session.settings.tasks[test.task]):<30}"
            if result.prediction:
                best = result.prediction.findings[0]
                line += f" {percent(best.probability):>4} {best.label.partition(' (')[0]}"
            print(line, flush=True)
