"""One threshold: its scale, its psychometric fit, and where its next trial goes."""
