"""The lesion model: its file, its belief about a patient, and its training."""
