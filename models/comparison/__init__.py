"""Norms from healthy controls, and a patient against them.

`runs` turns tables or trials into thresholds. `controls` sums those into `norms`, which hold a
`task_norm` for each task, and a `likelihood` for each of the `traits`. `amending` puts them in
place of the shipped assumptions.
"""
