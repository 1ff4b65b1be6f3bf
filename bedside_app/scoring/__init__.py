"""From a session's events to its thresholds, conclusion, prediction and sentences."""
