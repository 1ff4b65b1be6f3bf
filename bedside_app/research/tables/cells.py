"""What the text of one cell means, however it was typed."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from bedside_app.research.tables.write import unguard_formula

_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "#null!"}
_MISSING |= {"-", "--", "–", "—", ".", "?"}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
# With thousands separators, as in 1,234.5.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ ,.'’])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_DECIMAL_OR_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_JOINS = re.compile(r"(?<=[^\W_])[\s_\u2010-\u2014-]+(?=[^\W_])|[\s_]+")
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\x1a]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]+")
_LARGEST = 1e100
_MONTH = r"(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*"
DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d.*|\d{{1,4}}(st|nd|rd|th)?[-/. ]*{_MONTH}.*"
    r"|\d\d?/(19|20)\d\d|(19|20)\d\d-\d\d",
    re.IGNORECASE,
)


def clean(cell: str) -> str:
    """The text without outer spaces, invisible characters, or the guard against formulas."""
    cell = unguard_formula(cell.strip())
    if not (cell.isascii() and cell.isprintable()):
        cell = _CONTROLS.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFC", cell))).strip()
    return cell


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A header or label in a form for comparing: without letter case, spaces or hyphens."""
    words = _JOINS.split(unicodedata.normalize("NFKC", name).casefold().strip())
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))  # item_1_1 is not item_11


def label_key(label: str) -> str:
    """As `name_key`, but 1, 01 and 1.0 are one label too, and a full stop is ignored."""
    number = plain_number(label)
    return name_key(label.removesuffix(".")) if number is None else f"{number:.15g}"


def words(name: str) -> str:
    """`SubID`, `sub_id` and `Sub. ID` all give "sub id"."""
    return " ".join(_WORDS.findall(name[:200])).casefold()


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else f"{cell[:40]}…")


def first_few(items: Iterable[object], most: int = 6) -> str:
    """The first `most` items for a message, with an ellipsis for the rest."""
    texts = [str(item) for item in items]
    return ", ".join(texts[:most]) + (", …" if len(texts) > most else "")


def looks_numeric(cell: str) -> bool:
    text = _bare(cell).lstrip("<>≥≤= ")
    return bool(_NUMBER.fullmatch(text) or _GROUPED.fullmatch(text))


def plain_number(cell: str) -> float | None:
    """The cell as a number, or None. A comma is always a decimal mark, which suits codes."""
    text = _bare(cell)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks of those cells that cannot be read with a thousands separator."""
    bare = (_bare(cell) for cell in cells)
    plain = "".join(
        text for text in bare if _NUMBER.fullmatch(text) and not _GROUPED.fullmatch(text)
    )
    return {mark for mark in ".," if mark in plain}


def parse_number(cell: str, marks: Collection[str]) -> float:
    """`marks` are the table's decimal marks. An error's message will follow the cell's text."""
    text = _bare(cell)
    if _DECIMAL_OR_GROUPED.fullmatch(text):
        if text[-4] not in marks:
            readings = f"{text.replace(',', '.')} or {text[:-4]}{text[-3:]}"
            advice = "Use one decimal mark throughout, and no thousands separator"
            raise ValueError(f"could mean {readings}. {advice}")
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if not _NUMBER.fullmatch(text):
        raise ValueError(
            "is not a number. Correct it, name it with --missing if it means a test not done, "
            "or leave the column out with --exclude"
        )
    value = float(text.replace(",", "."))
    if abs(value) >= _LARGEST:
        raise ValueError("is too large to be a measurement")
    return value


def _bare(text: str) -> str:
    """A number's text in ASCII digits and signs, without a percent sign."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return text.removesuffix("%").strip()
