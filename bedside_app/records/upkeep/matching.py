"""Works out which people of two copies are one, and what ID and labels each of them keeps.

Two people are one if they share a session that neither copy has moved since, or if the user says
so. The same ID is never enough.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bedside_app.domain.names import MAX_NAME_CHARACTERS
from bedside_app.domain.wording import count
from bedside_app.records.people import LABELS, Fact, Marks, Person, new_key, new_mark
from bedside_app.records.record import Record
from bedside_app.records.upkeep.questions import Interview, Question, short_list


@dataclass(eq=False)
class _Match:
    """One human being: each copy's entries for them, and the sessions and ID that they end with."""

    ours: list[Person]
    theirs: list[Person]
    sessions: dict[str, Marks] = field(default_factory=dict)
    name: Fact = field(default_factory=Fact)
    apart: Marks = frozenset()

    @property
    def people(self) -> list[Person]:
        return [*self.ours, *self.theirs]

    @property
    def keeps_its_id(self) -> bool:
        return any(each.patient == self.name.value for each in self.ours)


class Matcher:
    """`ours` and `theirs` are the people of each copy. `records` has every session of both."""

    def __init__(
        self,
        ours: Sequence[Person],
        theirs: Sequence[Person],
        records: Mapping[str, Record],
        ask: Interview,
    ) -> None:
        self._ours, self._theirs, self._records, self._ask = ours, theirs, records, ask
        self._here = {session: each for each in ours for session in each.sessions}
        self._there = {session: each for each in theirs for session in each.sessions}
        self._match_of = {each: _Match([each], []) for each in ours}
        self._match_of |= {each: _Match([], [each]) for each in theirs}

    def people(self) -> list[Person]:
        """Everyone, as the merge leaves them."""
        for person in self._theirs:
            self._confirm_joining(person)
        for session in self._here | self._there:
            self._assign(session)
        for match in self._matches():
            match.name = self._latest(match, "patient")
        self._match_by_key()
        self._give_ids()
        keys = self._keys()
        return [self._person(match, keys[match]) for match in self._matches()]

    def _matches(self) -> list[_Match]:
        return [match for match in dict.fromkeys(self._match_of.values()) if match.sessions]

    def _join(self, match: _Match, other: _Match) -> None:
        if other is not match:
            match.ours += other.ours
            match.theirs += other.theirs
            match.sessions |= other.sessions
            match.name = Fact(match.name.value, match.name.edits | other.name.edits)
            match.apart |= other.apart
            self._match_of |= dict.fromkeys(other.people, match)

    def _confirm_joining(self, theirs: Person) -> None:
        """Asks if the other copy joined two people without knowing that they are two here."""
        shared = [
            session
            for session, moves in theirs.sessions.items()
            if session in self._here and self._here[session].sessions[session] == moves
        ]
        ours = list(dict.fromkeys(self._here[session] for session in shared))
        unknown_there = (each.facts["apart"].edits - theirs.facts["apart"].edits for each in ours)
        if len(ours) < 2 or not any(unknown_there):
            return
        question = Question(
            f"Patients {short_list(each.patient for each in ours)} are different people here, but "
            f"the other copy files them all as {theirs.patient}.",
            {"same": "They are one person: join them.", "apart": "Keep them apart."},
            about=" ".join(shared),
        )
        if self._ask.ask(question) == "apart":
            for session in shared:
                self._here[session].sessions[session] |= new_mark()

    def _assign(self, session: str) -> None:
        """Gives a session to whom it was last moved. If no copy moved it, its owners are one."""
        owners = [side[session] for side in (self._here, self._there) if session in side]
        ours, theirs = owners[0], owners[-1]
        our_moves, their_moves = ours.sessions[session], theirs.sessions[session]
        owner, moves = ours, our_moves | their_moves
        both_moved = moves not in (our_moves, their_moves)
        if our_moves == their_moves or (both_moved and ours.patient == theirs.patient):
            self._join(self._match_of[ours], self._match_of[theirs])
        elif both_moved:
            day = self._records[session].listing.started[:10]
            subject = f"The patient of session {session}, of {day},"
            if self._ask.prefers_theirs(subject, ours.patient, theirs.patient):
                owner = theirs
            moves |= new_mark()
        elif our_moves < their_moves:
            owner = theirs
        self._match_of[owner].sessions[session] = moves

    def _match_by_key(self) -> None:
        """Asks about two with one key whose shared sessions have all moved to other people."""
        our_keys = {each.key: self._match_of[each] for each in self._ours}
        for person in self._theirs:
            ours, theirs = our_keys.get(person.key), self._match_of[person]
            if ours is None or ours is theirs:
                continue
            if not ours.sessions or not theirs.sessions:
                # Nobody is joined, but the labels of the one who has no session left are kept.
                self._join(*sorted((ours, theirs), key=lambda match: not match.sessions))
            elif not (ours.theirs or theirs.ours) and ours.name.value != theirs.name.value:
                opening = (
                    f"Patient {ours.name.value} here and patient {theirs.name.value} in the other "
                    "copy were once filed as one."
                )
                if self._are_one(ours, theirs, opening, theirs.name.value):
                    self._join(ours, theirs)
                    ours.name = self._latest(ours, "patient")

    def _give_ids(self) -> None:
        """Whoever has an ID here keeps it, and a namesake is joined to them or numbered.

        A numbered ID leaves no mark of an edit, so the other laptop never takes it over.
        """
        matches = sorted(self._matches(), key=lambda match: not match.keeps_its_id)
        in_use = {each.patient for each in self._ours} | {match.name.value for match in matches}
        holders: dict[tuple[str, bool], _Match] = {}
        for match in matches:
            patient, simulated = match.name.value, match.people[0].simulated
            holder = holders.setdefault((patient, simulated), match)
            if holder is match:
                continue
            unused = next(each for each in _numbered(patient) if each not in in_use)
            opening = f"Each copy has a patient {patient}, with no session in common."
            if simulated or self._are_one(holder, match, opening, unused):
                self._join(holder, match)
            else:
                match.name = Fact(unused, match.name.edits)
                in_use.add(unused)

    def _are_one(self, first: _Match, second: _Match, opening: str, second_id: str) -> bool:
        question = Question(
            f"{opening}\nHere: {self._describe(first)}.\nThere: {self._describe(second)}.",
            {
                "same": "They are one person: file their sessions together.",
                "apart": f"They are two people: file the second as {second_id}.",
            },
            # The other copy has both, and has been told that they are two.
            default="apart" if _apart_marks(first.theirs) & _apart_marks(second.theirs) else None,
            about=f"{' '.join(first.sessions)} / {' '.join(second.sessions)}",
        )
        if self._ask.ask(question) == "same":
            return True
        mark = new_mark()
        first.apart |= mark
        second.apart |= mark
        return False

    def _describe(self, match: _Match) -> str:
        records = (self._records[session] for session in match.sessions)
        latest = max(records, key=lambda record: record.listing.place_in_time)
        listing, age = latest.listing, latest.info.details.age
        parts = [
            f"{count(len(match.sessions), 'session')}, the latest on {listing.started[:10]}",
            f"lesion side {listing.lesion_side}",
            "" if age is None else f"age {age}",
            f"group {listing.group}" if listing.group else "",
        ]
        return "; ".join(filter(None, parts))

    def _latest(self, match: _Match, what: str) -> Fact:
        """The value that was set last. Where each copy has its own edits, the user chooses."""
        facts = [each.facts[what] for each in match.people]
        chosen, *rivals = (f for f in facts if not any(f.edits < other.edits for other in facts))
        subject = f"The {LABELS.get(what, 'ID')} of patient {match.name.value or chosen.value}"
        for rival in rivals:
            both = Fact(chosen.value, chosen.edits | rival.edits)
            if rival.value != chosen.value and not rival.edits <= chosen.edits:
                theirs = self._ask.prefers_theirs(subject, chosen.value, rival.value)
                both = both.changed_to(rival.value if theirs else chosen.value)
            chosen = both
        return chosen

    def _keys(self) -> dict[_Match, str]:
        """Gives each match the lowest of its keys that is free, so that both laptops agree."""
        candidates = {match: {each.key for each in match.people} for match in self._matches()}
        owners: dict[str, _Match] = {}
        for match in sorted(candidates, key=lambda match: len(candidates[match])):
            free = (key for key in candidates[match] if key not in owners)
            owners[min(free, default=None) or new_key()] = match
        return {match: key for key, match in owners.items()}

    def _person(self, match: _Match, key: str) -> Person:
        person = Person(key, match.people[0].simulated, match.sessions)
        person.facts["patient"] = match.name
        person.facts["apart"] = Fact(edits=match.apart | _apart_marks(match.people))
        person.facts |= {what: self._latest(match, what) for what in LABELS}
        return person


def _apart_marks(people: Sequence[Person]) -> Marks:
    return frozenset().union(*(each.facts["apart"].edits for each in people))


def _numbered(patient: str) -> Iterator[str]:
    """The IDs "007 (2)", "007 (3)" and so on."""
    return (f"{patient[: MAX_NAME_CHARACTERS - 8]} ({number})" for number in itertools.count(2))
