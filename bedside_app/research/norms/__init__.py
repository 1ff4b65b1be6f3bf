"""A clinic's own norms: building, choosing and showing them. Nothing here needs a terminal."""
