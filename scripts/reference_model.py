"""Rebuilds the reference model that ships: uv run scripts/reference_model.py"""

from bedside_app.domain.assumed import assumptions_for
from bedside_app.domain.settings import load_settings
from models.lesion.model import REFERENCE_PATH
from models.lesion.reference import build_reference_model

settings = load_settings()
model = build_reference_model(assumptions_for(settings), settings.stimulus_signature())
REFERENCE_PATH.write_text(model.to_json(), encoding="utf-8", newline="\n")
print(f"Wrote {REFERENCE_PATH}. Its order: {', '.join(model.order)}.")
