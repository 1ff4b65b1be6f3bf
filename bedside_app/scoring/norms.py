"""The norms that a patient is judged against: reading them, and whether they apply."""

from collections.abc import Mapping
from pathlib import Path

from bedside_app.domain.settings import stimulus_differences
from bedside_app.scoring.prediction import load_file
from models.comparison.norms import Norms
from models.lesion.model import LesionModel


def load_norms(path: Path | str) -> Norms:
    """A norms file, or the norms inside a clinic's model file."""
    return load_file(path, "norms", _parse_norms)


def _parse_norms(content: bytes) -> Norms:
    if b'"bedside-model"' not in content:
        return Norms.from_json(content)
    if norms := LesionModel.from_json(content).norms:
        return norms
    raise ValueError("it is a model that holds no norms. Make some with `bedside norms`")


def norms_in_use(path: Path | str | None, model: LesionModel) -> Norms | None:
    """The norms in the file or, with no file, any that the model holds."""
    if path is not None:
        return load_norms(path)
    return model.norms if model.basis == "clinic" else None


def norms_mismatch(norms: Norms, stimulus: Mapping[str, float]) -> str | None:
    """Why these norms cannot judge thresholds measured under `stimulus`, if they cannot."""
    if differences := stimulus_differences(norms.stimulus, stimulus):
        return f"The norms were made for other stimulus settings ({'; '.join(differences)})."
    return None
