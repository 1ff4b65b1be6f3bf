"""The six tasks. Each module bears its task's name and defines `TASK`."""
