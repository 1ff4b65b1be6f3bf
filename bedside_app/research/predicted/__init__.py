"""Predictions for a table of thresholds that were measured elsewhere."""
