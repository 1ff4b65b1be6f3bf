"""The six tasks. Each module is named after its task, and defines `TASK`."""
