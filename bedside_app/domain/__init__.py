"""The vocabulary that every layer shares: names, errors, settings, events and results."""
