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
    from bedside_app.scoring.summary import describe_reliability, describe_score, percent

    result, tasks = session.result(), session.settings.tasks
    rows = [
        (test.test, test.field, describe_score(test, tasks[test.task]), str(test.trials))
        for test in result.tests
        if test.status != "not_reached"
    ]
    headline, *rest = result.summary
    print(f"\n{headline}\n{describe_reliability(result.reliability)}\n")
    print_columns(("Test", "Field", "Threshold (95% interval)", "Trials"), rows)
    print()
    for finding in result.prediction.findings if result.prediction else []:
        print(f"{percent(finding.probability):>8}  {finding.label}")
    print("\n".join(rest))


def narrate(session: "Session", respond: "Responder") -> None:
    """Sits a session, with a line for each test as it is left."""
    from bedside_app.scoring.summary import describe_score, percent

    print(f"{'Test':<21} {'Threshold (95% interval)':<36} Lesion group so far")
    while (trial := session.next_trial()) is not None:
        before = session.tests_under_way
        session.answer(respond(trial))
        for slot in (slot for slot in before if slot not in session.tests_under_way):
            result = session.result()
            [test] = [test for test in result.tests if test.slot == slot]
            line = f"{test.test:<21} {describe_score(test, session.settings.tasks[test.task]):<36}"
            if result.prediction:
                best = result.prediction.findings[0]
                line += f" {best.label}, {percent(best.probability)}"
            print(line, flush=True)
