"""Simulated people, the cohort behind the reference model, and the paper's staircase."""
