"""Simulated people and populations, and a staircase that stands for the paper's."""
