"""Tables as people save them: reading any of them, and writing CSV."""
