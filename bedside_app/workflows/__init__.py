"""The steps that the desk and the command line both call."""
