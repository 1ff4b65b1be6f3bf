"""Seeded random histories of two laptops, against a plain model of who is who.

The model knows which human sat each session, and under whom a misfiled one was put. Its examiners
make mistakes when they type, but answer every question truthfully.
"""

import itertools
import os
import random
from functools import partial

import pytest

from bedside_app.records.catalogue import label_patient
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.people import moves_by_session
from bedside_app.records.upkeep import (
    back_up,
    correct_session,
    erase_patient,
    plan_restore,
    restore,
)
from tests.support.patients import steady, wrong
from tests.support.stored import store
from tests.support.upkeep import (
    everything_in,
    filed,
    go_on,
    interview,
    merge_choosing,
    on,
    people_in,
)

HUMANS, COMMON_IDS, STEPS = "PQRS", ["007", "008"], 36
FIRST_SEED, SEEDS = (
    int(os.environ.get(f"BEDSIDE_HISTORY_{name}", default))
    for name, default in (("FIRST", 0), ("SEEDS", 2))
)


def people(folder):
    return on(folder, Database.people)


def logs(folder):
    """Each session's answers."""
    found = dict.fromkeys(filed(folder), "")
    query = "SELECT session, choice FROM events WHERE type = 'answer' ORDER BY session, position"
    for session, choice in on(folder, Database.rows, query):
        found[session] += f"{choice} "
    return found


class History:
    def __init__(self, seed, laptops, stick):
        self.rng, self.laptops, self.stick = random.Random(seed), laptops, stick
        self.sat_by, self.put_under, self.notes = {}, {}, {}  # by session
        self.erased = {laptop: set() for laptop in laptops}
        self.erased_humans = set()
        self.backups = {laptop: [] for laptop in laptops}
        self.numbers = itertools.count(100)

    def other(self, laptop):
        return self.laptops[laptop == self.laptops[0]]

    def filed_as(self, session, moved):
        return self.sat_by[session] if moved else self.put_under[session]

    def human(self, person):
        """Nobody is joined: all of a person's sessions are one human's, or still misfiled so."""
        [human] = {self.filed_as(*each) for each in person.sessions.items()}
        return human

    def unused_id(self, laptop, human):
        free = [each for each in COMMON_IDS if each not in filed(laptop).values()]
        return self.rng.choice([*free, f"id-{human}{next(self.numbers)}"])

    def id_of(self, laptop, human):
        known = [each.patient for each in people(laptop) if self.human(each) == human]
        return self.rng.choice(known) if known else self.unused_id(laptop, human)

    def sit(self, laptop, human, under, patient):
        notes = f"secret-{next(self.numbers)}"
        session = store(laptop.root, steady, 1, patient=patient, notes=notes, protocol="paper")
        self.sat_by[session], self.put_under[session], self.notes[session] = human, under, notes

    def visit(self, laptop):
        human = self.rng.choice(HUMANS)
        self.sit(laptop, human, human, self.id_of(laptop, human))

    def mistype(self, laptop):
        human = self.rng.choice(HUMANS)
        self.sit(laptop, human, human, self.unused_id(laptop, human))

    def misfile(self, laptop):
        person = self.rng.choice(people(laptop))
        self.sit(laptop, self.rng.choice(HUMANS), self.human(person), person.patient)

    def refile(self, laptop):
        for person in people(laptop):
            for session in person.sessions:
                if (human := self.sat_by[session]) != self.human(person):
                    on(laptop, label_patient, person.patient, None)
                    patient = self.id_of(laptop, human)
                    on(laptop, correct_session, session, patient=patient, same_person=False)
                    return

    def rename(self, laptop):
        person = self.rng.choice(people(laptop))
        patient = self.rng.choice([self.id_of, self.unused_id])(laptop, self.human(person))
        on(laptop, correct_session, next(iter(person.sessions)), patient=patient, same_person=True)

    def label(self, laptop):
        person = self.rng.choice(people(laptop))
        on(laptop, label_patient, person.patient, f"group {self.human(person)}")

    def go_on(self, laptop):
        go_on(laptop, self.rng.choice(list(filed(laptop))), 1, self.rng.choice([steady, wrong]))

    def redate(self, laptop):
        date = f"2026-01-{self.rng.randint(10, 28)}"
        on(laptop, correct_session, self.rng.choice(list(filed(laptop))), date=date)

    def back_up(self, laptop):
        self.backups[laptop].append(on(laptop, back_up, self.stick))

    def restore(self, laptop):
        backup, before = self.rng.choice(self.backups[laptop]), logs(laptop)
        _, answers = interview(partial(plan_restore, laptop, backup), "leave_out")
        said, after = " ".join(restore(laptop, backup, answers)), logs(laptop)
        if any(after.get(each, "").count(" ") < log.count(" ") for each, log in before.items()):
            assert "lacks all or part" in said
        assert before in [logs(DataFolder(kept)) for kept in laptop.replaced.iterdir()]

    def erase(self, laptop):
        person, before = self.rng.choice(people(laptop)), filed(laptop)
        staying = moves_by_session(people(laptop)).items() - person.sessions.items()
        linked, also_anothers = set(person.sessions), False
        for each in (p for kept in laptop.replaced.glob("*") for p in people(DataFolder(kept))):
            if each.sessions.items() & person.sessions.items():
                if each.sessions.items() & staying:
                    also_anothers = True
                else:
                    linked |= each.sessions.keys() - before.keys()
        notes = on(laptop, erase_patient, person.patient).notes
        assert not also_anothers or "erase their other ID too" in " ".join(notes)
        assert filed(laptop).keys() == before.keys() - person.sessions.keys()
        self.erased[laptop] |= linked
        self.erased_humans.add(self.human(person))
        is_unique = person.patient not in COMMON_IDS and "(" not in person.patient
        if is_unique and not any("erase the same ID again" in note for note in notes):
            is_gone = person.patient.encode() not in everything_in(laptop.root)
            assert is_gone or self.has_namesake(laptop, person.patient)

    def has_namesake(self, laptop, patient):
        """Whether another record of the same human, not known to be theirs, has had this ID."""
        folders = [laptop, *map(DataFolder, laptop.replaced.glob("*"))]
        return any(patient in name for folder in folders for name in filed(folder).values())

    def merge(self, laptop):
        other = self.other(laptop)
        before, moved = [logs(laptop), logs(other)], {}
        everyone = [*people(laptop), *people(other)]
        for session, moves in (item for each in everyone for item in each.sessions.items()):
            moved[session] = moved.get(session) or moves
        chosen = {}

        def truthfully(question):
            if "same" in question.options:
                humans = {self.filed_as(s, moved[s]) for s in question.about.split() if s != "/"}
                choice = "same" if len(humans) == 1 else "apart"
            else:
                choice = question.default or self.rng.choice(list(question.options))
            chosen[question.key] = choice
            return choice

        asked = merge_choosing(laptop, other, truthfully)
        dropped = {
            session
            for question in asked
            if chosen[question.key] in ("leave_out", "erase")
            for session in question.about.split()
        }
        self.erased[laptop] |= dropped & before[0].keys()
        contested = " ".join(each.text for each in asked if "went on differently" in each.text)
        after = logs(laptop)
        declined = {s for (s,) in on(laptop, Database.rows, "SELECT session FROM declined")}
        for session, log in (item for each in before for item in each.items()):
            announced = session in dropped or session in contested or session in declined
            assert announced or after[session].startswith(log)
        for session in dropped:
            self.require_erased_somewhere(session)
        for person in people(other):
            erased = person.sessions.keys() & self.erased[laptop]
            was_erased = any(self.sat_by[each] == self.put_under[each] for each in erased)
            if was_erased and person.sessions.keys().isdisjoint(before[0]):
                assert person.sessions.keys().isdisjoint(after)

    def require_erased_somewhere(self, session):
        """Nobody is left out or erased in another human's place."""
        erased = self.erased_humans
        assert {self.sat_by[session], self.put_under[session]} & erased

    def check(self, laptop):
        everyone = people(laptop)
        assert len({each.patient for each in everyone}) == len(everyone)
        for person in everyone:
            assert person.facts["group"].value in ("", f"group {self.human(person).lower()}")
        left = everything_in(laptop.root)
        erased = self.erased[laptop]
        assert [s for s in erased if s.encode() in left or self.notes[s].encode() in left] == []
        on(laptop, Database.verify)


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + SEEDS))
def test_nobody_is_joined_no_answer_is_dropped_and_nobody_erased_returns(
    here, there, tmp_path, seed
):
    history = History(seed, (here, there), tmp_path / "stick")
    for laptop in history.laptops:
        history.visit(laptop)
        history.visit(laptop)
        history.back_up(laptop)
    steps = "visit mistype misfile refile rename label go_on redate back_up restore erase"
    for step in history.rng.choices(
        [*steps.split(), "visit", "refile", "rename", *["merge"] * 5], k=STEPS
    ):
        laptop = history.rng.choice(history.laptops)
        print(laptop.root.name, step)  # shown if the test fails
        getattr(history, step if filed(laptop) else "visit")(laptop)
        history.check(laptop)
    for laptop in history.laptops * 2:
        history.merge(laptop)
        history.check(laptop)
    shared = filed(here).keys() & filed(there).keys()
    ours, theirs = (
        {s: key for key, own in people_in(each).items() for s in own & shared}
        for each in history.laptops
    )
    assert ours == theirs
