"""A session's result in the terminal."""

from bedside_app.cli.terminal import print_columns
from bedside_app.research.simulation.responder import Responder
from bedside_app.scoring.omissions import describe_misses
from bedside_app.scoring.summary import describe_reliability, describe_score, percent
from bedside_app.session import Session


def print_result(session: Session) -> None:
    result, tasks = session.result(), session.settings.tasks
    headline, *details = result.summary
    first = [headline]
    if result.change:
        first.append(result.change.headline)
    conditions = describe_reliability(result.reliability)
    if result.reliability.grade and conditions not in result.alerts:
        first.append(conditions)
    print("", *first, *result.alerts, "", sep="\n")
    rows = [
        (test.test, test.field, describe_score(test, tasks[test.task]), str(test.trials))
        for test in result.tests
        if test.status != "not_reached"
    ]
    if rows:
        print_columns(("Test", "Field", "Threshold (95% interval)", "Trials"), rows)
        print()
    for field, own in result.omissions.items():
        if misses := describe_misses(own):
            print(f"On the {field}, the patient {misses}.")
    print(*(line for line in details if line not in result.alerts), sep="\n")


def narrate(session: Session, respond: Responder) -> None:
    """Gives a session to a simulated patient, with a line for each test as it is left."""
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
