"""Simulated patients sitting real sessions: the demo, and `bedside simulate`."""
