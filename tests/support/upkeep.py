"""Data folders to back up, restore, merge and erase, and the mishaps that befall them."""

import itertools
import os
import signal
import sqlite3
import sys
import warnings
from contextlib import closing, contextmanager
from functools import partial

from bedside_app import Session
from bedside_app.records import disk
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.upkeep import merge, plan_merge
from bedside_app.report import issue
from tests.support.patients import answer, steady
from tests.support.stored import unsynced

_STEPS = ("os.rename", "os.remove", "os.mkdir", "sqlite3.connect", "test.step")


def on(folder, action, *arguments, **options):
    """Opens the folder's records, and calls `action` with them as its first argument."""
    with Database(folder.root) as database:
        return action(database, *arguments, **options)


def filed(folder):
    """Each session's patient."""
    return {each.id: each.patient for each in on(folder, list_sessions)}


def go_on(folder, session, count, respond=steady):
    with Session.resume(session, data_dir=folder.root) as resumed:
        unsynced(resumed)
        resumed.go_on()
        answer(resumed, respond, count)


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def everything_in(root):
    """Every file's name and content, joined, to search for traces of a patient."""
    return b"".join(
        str(path.relative_to(root)).encode() + (path.read_bytes() if path.is_file() else b"")
        for path in root.rglob("*")
    )


def dump(folder):
    with closing(sqlite3.connect(folder.database)) as connection:
        return list(connection.iterdump())


def run_sql(folder, statement, *values):
    """As another SQLite program would, so that no checksum follows the change."""
    with closing(sqlite3.connect(folder.database)) as connection, connection:
        connection.execute("PRAGMA foreign_keys = ON")
        return connection.execute(statement, values).fetchall()


def zero(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(length))


def quick_reports(monkeypatch):
    """Reports without their drawing. Each holds the ID and notes of every session that it shows."""

    def render(findings, **_):
        visits = (findings.visit, *findings.earlier)
        text = " ".join(f"{each.info.patient} {each.info.notes}" for each in visits).encode()
        return dict.fromkeys(("html", *issue.PAPERS), text)

    monkeypatch.setattr(issue, "_render", render)


def skip_waiting_for_files(monkeypatch):
    """For tests that are not about power cuts or virus scanners."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(disk, "_HELD_AT_MOST_S", 0.1)


def killed_at(step, job, sent="SIGKILL"):
    """Runs `job` in another process, which is signalled at this step of its work on files.

    Returns whether it got that far. Close the records first.
    """
    with warnings.catch_warnings(action="ignore"):  # about forking beside Qt's threads
        child = os.fork()
    if child:
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code != 1, "the job failed by itself"
        return code != 0
    steps, code = itertools.count(), 1

    def count(event, _):
        if event in _STEPS and next(steps) == step:
            os.kill(os.getpid(), getattr(signal, sent))

    try:
        os.fsync = lambda descriptor: None  # a kill is no power cut
        sys.addaudithook(count)
        job()
        code = 0
    except SystemExit:
        code = 2
    finally:
        os._exit(code)


@contextmanager
def files_no_larger_than(size):
    """As on a disk that is nearly full."""
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    before = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, before)


def people_in(folder):
    """Each person's sessions, by key."""
    return {each.key: set(each.sessions) for each in on(folder, Database.people)}


def interview(plan, choose):
    """Answers each question with `choose`, a code or a function. Returns questions and answers."""
    answers = {}
    while unasked := (planned := plan(answers)).unasked(answers):
        answers[unasked[0].key] = choose(unasked[0]) if callable(choose) else choose
    return planned.questions, answers


def merge_choosing(folder, other, choose):
    """Returns the questions that were asked."""
    questions, answers = interview(partial(plan_merge, folder, other.root), choose)
    merge(folder, other.root, answers)
    return questions
