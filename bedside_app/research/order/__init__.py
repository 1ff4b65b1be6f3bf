"""`bedside order`.

`table` picks a table's rows and tests, and `running` orders them. `recommendation` and `scorecard`
put the result into words, and `report` draws it.
"""
