"""The digest used in reports' stamps and in tombstones. It is stored, so never change it."""

import hashlib


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
