"""The examiner's desk: a thin Qt window over the functions that the command line calls."""
