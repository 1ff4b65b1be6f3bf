"""`bedside order`: `study` reads a table, `outcome` orders its tests, `report` draws the page."""
