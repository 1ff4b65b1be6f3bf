"""One digest for stamps and tombstones, since erasing finds a patient's reports by it."""

import hashlib


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
