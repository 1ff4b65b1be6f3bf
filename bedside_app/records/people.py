"""Who is who. Each person has a permanent key, of which the patient ID is the present name."""

import secrets
import sqlite3


def key_for(connection: sqlite3.Connection, patient: str, *, simulated: bool) -> str:
    """The key of whoever has this ID now, or a new one. A simulated person is never a real one."""
    query = "SELECT person FROM sessions WHERE patient = ? AND simulated = ? LIMIT 1"
    found = connection.execute(query, (patient, simulated)).fetchone()
    return str(found[0]) if found else f"p{secrets.token_hex(8)}"
