"""Tables, cohorts, ordering, training, norms and simulation."""
