"""Orders a table's tests, as the options ask."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bedside_app.domain.errors import BedsideError
from bedside_app.research.order.options import LDA, OrderOptions
from bedside_app.research.order.recommendation import Recommendation
from bedside_app.research.order.table import OrderTable
from bedside_app.research.tables.options import rejoined
from models.ordering.analysis import analyse
from models.ordering.problems import Floats
from models.ordering.search import Rule


def order_tests(
    study: OrderTable, options: OrderOptions, *, verbose: bool = False
) -> Recommendation:
    patients = study.patient_count
    names = rejoined(options.pinned, (test.name for test in study.tests))
    pinned = tuple(dict.fromkeys(map(study.position, names)))
    if options.folds is not None and not 3 <= options.folds <= patients:
        raise BedsideError(f"--folds must be from 3 to the number of patients, {patients}.")
    if options.best is not None and not max(1, len(pinned)) <= options.best <= len(study.tests):
        raise BedsideError(f"--best must be from {max(1, len(pinned))} to {len(study.tests)}.")
    rule = Rule(
        estimator=_classifier(options),
        pinned=pinned,
        minutes=_minutes(study, options.minutes),
        balanced=options.balanced,
        redundant_last=True,
    )
    # A constant column is set to 0, since rounding could make any other value vary.
    varies = np.nanmax(study.values, 0) > np.nanmin(study.values, 0)
    try:
        analysis = analyse(
            study.values * varies,
            np.array(study.labels),
            patients=study.patients,
            rule=rule,
            rng=np.random.default_rng(options.seed),
            folds=options.folds,
            permutations=options.permutations,
            resamples=options.resamples,
            set_size=options.best,
            tolerance=options.tolerance,
            n_jobs=options.jobs,
            verbose=verbose,
        )
    except ValueError as error:
        if rule.estimator is None:
            raise
        raise BedsideError(f"{options.classifier} cannot be fitted here: {error}") from None
    return Recommendation(study, options, rule, analysis)


def _minutes(study: OrderTable, given: Mapping[str, float]) -> Floats | None:
    if not given:
        return None
    by_test = {study.position(name): minutes for name, minutes in given.items()}
    if missing := [test.name for at, test in enumerate(study.tests) if at not in by_test]:
        raise BedsideError(f"--minutes needs a time for every test. Add: {', '.join(missing)}.")
    return np.array([by_test[at] for at in range(len(study.tests))])


def _classifier(options: OrderOptions) -> Any:
    """None for LDA, or else scikit-learn's classifier of that name, on standardised tests."""
    wanted = options.classifier.lower()
    if wanted in (LDA, "lineardiscriminantanalysis"):
        return None
    # scikit-learn takes a second to import, and LDA does not need it.
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.utils import all_estimators

    kinds = {name.lower(): kind for name, kind in all_estimators("classifier")}
    try:
        classifier = kinds[wanted]()
    except KeyError, TypeError:
        raise BedsideError(
            f"--classifier must be {LDA}, or a scikit-learn classifier that needs no arguments, "
            f"such as GaussianNB, LogisticRegression or SVC, not {options.classifier!r}."
        ) from None
    if "random_state" in classifier.get_params():
        classifier.set_params(random_state=options.seed)
    if options.balanced and "class_weight" in classifier.get_params():
        classifier.set_params(class_weight="balanced")
    return make_pipeline(StandardScaler(), classifier)
