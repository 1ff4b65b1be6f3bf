"""A table's predictions for the terminal, as JSON and as CSV."""

from typing import Any

from bedside_app.research.predicted.table import OutsideValidation, RowPrediction, TablePredictions
from bedside_app.research.tables.write import Cell, csv_text
from bedside_app.scoring.prediction import model_basis
from bedside_app.scoring.summary import percent
from models.lesion.model import LesionModel

FORMAT_VERSION = 1


def columns(found: TablePredictions) -> tuple[list[str], list[list[str]]]:
    """The header and rows of the table for the terminal."""
    normed = any(row.against_norms for row in found.rows)
    lines = [
        {
            "Row": str(row.row),
            "Patient": (row.patient or "") + (" (simulated)" if row.simulated else ""),
            "Tests": str(len(row.visit.measurements)),
            **({"Worse than controls": _against_norms(row)} if normed else {}),
            "Likely findings": _likely(row),
        }
        for row in found.rows
    ]
    return list(lines[0]), [list(line.values()) for line in lines]


def validation_sentences(validation: OutsideValidation) -> list[str]:
    low, high = validation.error_interval
    return [
        f"Against the table's labels, the leading finding is wrong for {validation.error:.0%} of "
        f"{validation.patients} patients (95% interval {low:.0%}–{high:.0%}), against "
        f"{validation.majority_error:.0%} for always naming the commonest finding.",
        *validation.scorecard.sentences(),
        "This is an outside validation only if none of these patients helped to train the model.",
    ]


def as_dict(found: TablePredictions, model: LesionModel) -> dict[str, Any]:
    validation = None
    if found.validation:
        validation = dict(vars(found.validation))
        validation |= validation.pop("scorecard").to_dict()
    return {
        "format_version": FORMAT_VERSION,
        "basis": model_basis(model),
        "predictions": [
            {
                "row": row.row,
                "patient": row.patient,
                "group": row.visit.group or None,
                "simulated": row.simulated,
                "prediction": row.prediction
                and row.prediction.model_dump(mode="json", exclude={"history"}),
                "no_prediction": row.no_prediction,
                "against_norms": {test: vars(each) for test, each in row.against_norms.items()},
                "outside_ages": row.outside_ages,
            }
            for row in found.rows
        ],
        "validation": validation,
        "notes": found.notes,
    }


def as_csv(found: TablePredictions, model: LesionModel) -> str:
    lines: list[dict[str, Cell]] = []
    for row in found.rows:
        made = row.prediction
        lines.append(
            {
                "row": row.row,
                "patient": row.patient,
                "group": row.visit.group,
                "simulated": int(row.simulated),
                "tests_scored": len(row.visit.measurements),
                "best_finding": made.findings[0].label if made else None,
                "best_probability": made.findings[0].probability if made else None,
                "likely_groups": "; ".join(made.likely) if made else None,
                **{f"p_{g}": made.probabilities[g] if made else None for g in model.groups},
                "resembles_no_group": int(made.resembles_no_group) if made else None,
                "no_prediction": row.no_prediction,
                "tests_with_norms": len(row.against_norms),
                "worse_than_controls": "; ".join(row.worse_than_controls),
                "outside_ages": int(row.outside_ages),
                "prediction_basis": model_basis(model),
            }
        )
    return csv_text(list(lines[0]), [[*line.values()] for line in lines])


def _against_norms(row: RowPrediction) -> str:
    if not row.against_norms:
        return "no norms"
    counted = f"{len(row.worse_than_controls)} of {len(row.against_norms)}"
    return f"{counted}, outside their ages" if row.outside_ages else counted


def _likely(row: RowPrediction) -> str:
    if row.prediction is None:
        return f"No prediction. {row.no_prediction}"
    likely = row.prediction.likely_findings
    text = "; ".join(f"{percent(each.probability)} {each.label}" for each in likely)
    if row.prediction.resembles_no_group:
        return f"Resembles no group of the model. Of little weight: {text}"
    return text
