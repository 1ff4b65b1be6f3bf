import errno
import itertools
import re
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside_app import BedsideError
from bedside_app.export import FORMATS, export
from bedside_app.export.selection import labels
from bedside_app.records.database import Database
from bedside_app.report import issue_report, pdf_of
from tests.support.stored import pdf_pages
from tests.support.upkeep import killed_at


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def text_of(folder):
    return "\n".join(
        f"{path.name} {(held or b'').decode()}" for path, held in contents(folder).items()
    )


@pytest.mark.parametrize("format", ["csv", "bids"])
def test_research_exports_hold_no_free_text_or_date_unless_asked(exported, tmp_path, format):
    def found(name, **options):
        text = text_of(exported(format, out=tmp_path / name, **options))
        return "Ødegård" in text, bool(re.search(r"\d{4}-\d\d-\d\d", text))

    assert found("plain") == (False, False)
    assert found("notes", with_notes=True) == (True, False)
    assert found("dates", with_dates=True) == (False, True)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_carries_the_basis_and_overwrites_only_when_asked(ward, exported, format):
    out = exported(format, sessions=[ward.simulated])
    text = pdf_pages(next(out.iterdir()))[0] if format == "pdf" else text_of(out)
    assert "rests on a simulated cohort" in text
    assert "simulated patient" in text.lower()
    last = max(path for path in out.iterdir() if path.is_file())
    last.write_text("mine")
    before = contents(out)
    with pytest.raises(BedsideError, match="exists already"):
        exported(format, sessions=[ward.simulated])
    assert contents(out) == before
    exported(format, sessions=[ward.simulated], overwrite=True)
    assert contents(out).keys() == before.keys()
    assert last.read_bytes() != b"mine"


def test_a_pdf_export_is_the_issued_report(ward, exported):
    [copy] = exported("pdf", sessions=[ward.seventh], paper="letter").iterdir()
    with Database(ward.folder) as database:
        issued = pdf_of(issue_report(database, ward.seventh), "letter")
    assert copy.read_bytes() == issued.read_bytes()
    assert all("Rotation" in page for page in pdf_pages(copy)[:2])


@pytest.mark.parametrize("earlier", [False, True])
def test_a_failure_while_publishing_leaves_all_as_it_was(exported, tmp_path, monkeypatch, earlier):
    out = tmp_path / "new" / "out"
    if earlier:
        exported("bids", out=out, patients=["007"])
    before, replace = contents(tmp_path), Path.replace

    def failing(path, target):
        if target.name in ("README", "new") and "new" in path.relative_to(tmp_path).parts[1:]:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(BedsideError, match="No space left"):
        exported("bids", out=out, overwrite=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("format", ["html", "pdf"])
def test_a_report_leaves_out_what_was_not_ticked(ward, exported, tmp_path, format):
    def found(name, **options):
        [copy] = exported(
            format, out=tmp_path / name, sessions=[ward.eventful], **options
        ).iterdir()
        text = " ".join(pdf_pages(copy)) if format == "pdf" else copy.read_text("utf-8")
        return "Ødegård" in text, bool(re.search(r"\d{4}-\d\d-\d\d", copy.name + text))

    assert found("whole") == (True, True)
    assert found("notes", with_dates=False) == (True, False)
    assert found("dates", with_notes=False) == (False, True)


def test_a_report_whose_file_was_emptied_is_issued_again(ward, exported):
    with Database(ward.folder) as database:
        pdf_of(issue_report(database, ward.upper)).write_bytes(b"")
    [copy] = exported("pdf", sessions=[ward.upper]).iterdir()
    assert "report-2" in copy.name
    assert pdf_pages(copy)


def test_progress_counts_the_sessions(exported):
    steps = []
    exported("csv", patients=["007"], progress=lambda *step: steps.append(step))
    assert steps == [(1, 3), (2, 3), (3, 3)]


@pytest.mark.posix
@pytest.mark.parametrize("sent", ["SIGKILL", "SIGTERM"])
@pytest.mark.parametrize("earlier", [False, True])
def test_a_killed_export_is_gone_at_once_or_after_the_next(ward, exported, tmp_path, sent, earlier):
    out, chosen = tmp_path / "a" / "out", {"sessions": [ward.upper]}
    whole = contents(exported("bids", out=out, **chosen))
    for step in itertools.count(0, 5 if earlier else 3):
        shutil.rmtree(out.parent, ignore_errors=True)
        if earlier:
            exported("bids", out=out, **chosen).joinpath("README").write_text("mine")
        before = contents(out.parent)
        if not killed_at(step, lambda: exported("bids", out=out, overwrite=True, **chosen), sent):
            break
        assert earlier or contents(out) in ({}, whole)
        if sent == "SIGKILL":
            exported("fhir", out=tmp_path / "elsewhere" / str(step), **chosen)
        left = {path: held for path, held in contents(tmp_path).items() if ".bedside-" in str(path)}
        assert not any(left.values())
        assert {p: held for p, held in contents(out).items() if p not in left} in (
            {path: held for path, held in before.items() if path != out},
            whole,
        )
    assert step > 10


def test_a_file_that_is_open_is_named_before_any_is_replaced(ward, exported, monkeypatch):
    out, replace = exported("csv", sessions=[ward.upper]), Path.replace
    before = contents(out)

    def as_on_windows(path, target):
        if path.name == "trials.csv":
            raise PermissionError(13, "The file is in use")
        return replace(path, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", as_on_windows)
    with (out / "trials.csv").open(), pytest.raises(BedsideError, match="open in another program"):
        exported("csv", sessions=[ward.lower], overwrite=True)
    assert contents(out) == before


def test_an_export_that_erase_would_miss_is_refused(ward, exported):
    own = ward.folder / "reports" / ward.empty / "copy"
    for out in (ward.folder, ward.folder / "exports", own):
        with pytest.raises(BedsideError, match="inside the data folder"):
            exported("csv", out=out)
    assert (exported("csv", out=own, sessions=[ward.empty]) / "sessions.csv").exists()


def test_mistakes_are_named(exported, tmp_path):
    (tmp_path / "file").touch()
    for cause, format, options in (
        ("format must be one of", "xml", {}),
        ("no patient '7'", "csv", {"patients": ["7"]}),
        ("no session 's1'", "csv", {"sessions": ["s1"]}),
        ("cannot leave out dates", "fhir", {"with_dates": False}),
        ("is a file", "csv", {"out": tmp_path / "file" / "out"}),
    ):
        with pytest.raises(BedsideError, match=cause):
            exported(format, **options)
    with Database(tmp_path / "none") as database, pytest.raises(BedsideError, match="no sessions"):
        export(database, [], "csv", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@given(st.lists(st.tuples(st.text("aA0-_ é", min_size=1, max_size=3), st.booleans()), unique=True))
def test_labels_never_collide_even_with_an_id_that_copies_one(people):
    people = list(dict.fromkeys(people + [(label, False) for label in labels(people)]))
    found = list(labels(people))
    assert len({label.lower() for label in found}) == len(people)
    assert all(re.fullmatch("[A-Za-z0-9]+", label) for label in found)
