"""The digest that reports' stamps and tombstones share, so that erasing can match the two."""

import hashlib


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
