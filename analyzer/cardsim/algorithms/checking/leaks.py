"""Look for a view that gives away a hidden card: change one card, keep every answer, and see who notices."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, permutations
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.faults import FaultError
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import Ask, replay
from cardsim.model.cards import cards_in, only
from cardsim.model.packs import cards_of
from cardsim.model.story import StoryEndedError
from cardsim.model.table import NOBODY, Table, asked_so_far


class Dealt(NamedTuple):
    """A card as it left the pack."""

    card: int
    owner: int  # the seat, if the game said; else NOBODY
    shuffles: int  # how many came before it


@dataclass
class Log:
    """What happened to the cards of one deal. They are known by their places in `dealt`."""

    changes: dict[int, int] = field(default_factory=dict)  # the card to deal instead
    returns: Iterator[list[int]] | None = None  # what the unchanged deal put back, which the pack goes by
    dealt: list[Dealt] = field(default_factory=list)
    returned: list[list[int]] = field(default_factory=list)
    # By place and seat, which is NOBODY for them all: how many decisions came before the card was shown.
    shown: dict[tuple[int, int], int] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)
    shuffles: int = 0

    def deal(self, card: int, owner: int) -> int:
        """Note a card, and give the one to use."""
        self.dealt.append(Dealt(self.changes.get(len(self.dealt), int(card)), owner, self.shuffles))
        return self.dealt[-1].card

    def places(self, card: int) -> list[int]:
        """Where this card, or any copy of it, was dealt since the last shuffle."""
        return [
            at for at, each in enumerate(self.dealt) if each.card == card and each.shuffles == self.shuffles
        ]

    def seen_from(self, place: int, seat: int) -> float:
        """How many decisions came before a seat was shown a card."""
        return min(self.shown.get((place, each), math.inf) for each in (seat, NOBODY))


class Watched(Table):
    """A table that keeps a log. Copies of a card cannot be told apart, so any doubt favours the game."""

    notes: Log

    @classmethod
    def of(cls, log: Log, table: Table) -> "Watched":
        """The same table, watched."""
        watched = cls(*table)
        watched.notes = log
        return watched

    def _draw_for(self, owner: int) -> int:
        return self.pack.as_drawn(self.notes.deal(super().draw(), owner))

    def draw(self, to: int = NOBODY) -> int:
        return self._draw_for(NOBODY)

    def hand(self, number: int, seat: int = NOBODY) -> list[int]:
        return sorted(self._draw_for(seat) for _ in range(number))

    def deal_set(self, seat: int, number: int) -> int:
        return sum(only(self.notes.deal(card, seat)) for card in cards_in(super().deal_set(seat, number)))

    def put_back(self, cards: Iterable[int]) -> None:
        returned = next(self.notes.returns, None) if self.notes.returns else list(cards)
        if returned is None:
            raise StoryEndedError
        self.notes.returned.append(returned)
        try:
            super().put_back(returned)
        except FaultError:
            if not self.notes.returns:
                raise
            raise StoryEndedError from None  # the changed card has led to another course

    def shuffle(self) -> None:
        super().shuffle()
        self.notes.shuffles += 1

    def show(self, *cards: int, to: int = NOBODY) -> None:
        for place in (place for card in cards for place in self.notes.places(card)):
            self.notes.shown.setdefault((place, to), asked_so_far(self))

    def hide(self, *cards: int) -> None:
        just_dealt = range(len(self.notes.dealt) - len(cards), len(self.notes.dealt))
        for card, copies in Counter(map(int, cards)).items():
            places = self.notes.places(card)
            self.notes.hidden.update(places if len(places) <= copies else set(places) & set(just_dealt))


class Sighting(NamedTuple):
    """Who noticed a change of card before it was shown."""

    trial: int
    fields: dict[int, frozenset[str]]  # by seat: those of its view that differed first
    owners: frozenset[int]
    is_hidden: bool
    asked: frozenset[int]  # the seats that had a view before then

    @property
    def could_leak(self) -> bool:
        """Whether any view at all could have failed the check."""
        if self.is_hidden:
            return bool(self.asked)
        return len(self.asked) > 1 if NOBODY in self.owners else bool(self.asked - self.owners)


def _changes(log: Log, pack: Sequence[int], rng: np.random.Generator) -> dict[int, int]:
    """Another card in the place of one that was dealt. If none is left in the pack, two change places."""
    place = int(rng.integers(len(log.dealt)))
    card, shuffles = log.dealt[place].card, log.dealt[place].shuffles
    others = {at: each.card for at, each in enumerate(log.dealt) if each.shuffles == shuffles}
    if undealt := [each for each in Counter(map(int, pack)) - Counter(others.values()) if each != card]:
        return {place: int(rng.choice(undealt))}
    other = int(rng.choice([at for at, each in others.items() if each != card] or [place]))
    return {place: others[other], other: card}


def _differing(one: Any, other: Any) -> frozenset[str]:
    def differs(left: Any, right: Any) -> bool:
        return bool(repr(left) != repr(right))

    return frozenset(name for name, *pair in zip(one._fields, one, other, strict=True) if differs(*pair))


def _noticed(asks: list[Ask], others: list[Ask], is_secret: list[bool]) -> dict[int, frozenset[str]]:
    fields: dict[int, frozenset[str]] = {}
    for ask, other, counts in zip(asks, others, is_secret, strict=False):
        if ask[:2] != other[:2]:  # the deal has taken another course
            break
        if counts and (differing := _differing(ask.view, other.view)):
            fields.setdefault(int(ask.seat), differing)
    return fields


def sightings(match: Match, seed: int, trials: int, changes_each: int = 4) -> Iterator[Sighting]:
    """The results of changing some of each deal's cards, one at a time."""
    rng, pack = np.random.default_rng(seed), cards_of(match.game.shoe(match.scenario.rules)[0])
    for trial in range(trials):
        log = Log()
        asks = replay(match, seed, trial, table=partial(Watched.of, log)).asks
        answers = [ask.answer or 0 for ask in asks]
        for _ in range(changes_each if log.dealt else 0):
            changed = Log(_changes(log, pack, rng), iter(log.returned))
            others = replay(
                match, seed, trial, answers=answers, stop=True, table=partial(Watched.of, changed)
            ).asks
            places = changed.changes.keys()
            is_secret = [
                all(number < each.seen_from(place, ask.seat) for each in (log, changed) for place in places)
                for number, ask in enumerate(asks)
            ]
            owners = frozenset(log.dealt[place].owner for place in places)
            asked = frozenset(int(ask.seat) for ask in compress(asks, is_secret))
            yield Sighting(trial, _noticed(asks, others, is_secret), owners, places <= log.hidden, asked)


def _seen(sighting: Sighting, seat: int) -> str:
    return f"seat {seat + 1} sees it through {', '.join(sorted(sighting.fields[seat]))}"


def shared_fields(found: list[Sighting]) -> set[str]:
    """The fields through which one unshown card reached two seats, as a card face up would."""
    singles = (each for each in found if each.owners == {NOBODY})
    return {
        name
        for each in singles
        for one, other in permutations(each.fields.values(), 2)
        for name in one & other
    }


def first_leak(found: list[Sighting]) -> str:
    """The first sighting that no open card explains, in words, or nothing."""
    shared = shared_fields(found)
    for each in found:
        for seat in each.fields:
            if each.is_hidden:
                return f"In deal {each.trial + 1} a card is hidden, and {_seen(each, seat)}."
            if NOBODY not in each.owners and seat not in each.owners:
                return f"In deal {each.trial + 1} a card is in another seat's hand, and {_seen(each, seat)}."
        for one, other in permutations(each.fields, 2):
            is_private = each.fields[one] - shared or not each.fields[one] & each.fields[other]
            if NOBODY in each.owners and is_private:
                both = f"{_seen(each, one)}, and {_seen(each, other)}"
                return f"In deal {each.trial + 1} one card reaches two players: {both}."
    return ""
