"""Field against field, visit against visit, and a patient against norms."""
