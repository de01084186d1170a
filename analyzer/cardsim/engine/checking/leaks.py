"""Look for a view that gives away a hidden card: change one card, keep every answer, and see who notices."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import Ask, replay
from cardsim.model.cards import cards_in, only
from cardsim.model.table import ASKED, NOBODY, Table


class Dealt(NamedTuple):
    """A card as it left the pack."""

    card: int
    owner: int  # the seat, if the game said; else NOBODY
    shuffles: int  # how many came before it


@dataclass
class Log:
    """What happened to the cards of one deal. They are known by their places in `dealt`."""

    changes: dict[int, int] = field(default_factory=dict)  # the card to deal instead
    dealt: list[Dealt] = field(default_factory=list)
    shown: dict[int, int] = field(default_factory=dict)  # how many decisions came before that
    hidden: set[int] = field(default_factory=set)
    shuffles: int = 0

    def deal(self, card: int, owner: int) -> int:
        """Note a card, and give the one to use."""
        self.dealt.append(Dealt(self.changes.get(len(self.dealt), card), owner, self.shuffles))
        return self.dealt[-1].card

    def places(self, cards: tuple[int, ...]) -> list[int]:
        """Where these cards were dealt, since the last shuffle."""
        return [
            at for at, each in enumerate(self.dealt) if each.card in cards and each.shuffles == self.shuffles
        ]


class Watched(Table):
    """A table that keeps a log."""

    notes: Log

    @classmethod
    def of(cls, log: Log, table: Table) -> "Watched":
        """The same table, watched."""
        watched = cls(*table)
        watched.notes = log
        return watched

    def draw(self, to: int = NOBODY) -> int:
        return self.notes.deal(super().draw(to), NOBODY)

    def deal_set(self, seat: int, number: int) -> int:
        return sum(only(self.notes.deal(card, seat)) for card in cards_in(super().deal_set(seat, number)))

    def shuffle(self) -> None:
        super().shuffle()
        self.notes.shuffles += 1

    def show(self, *cards: int) -> None:
        self.notes.shown = dict.fromkeys(self.notes.places(cards), int(self.state[ASKED])) | self.notes.shown

    def hide(self, *cards: int) -> None:
        self.notes.hidden.update(self.notes.places(cards))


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


def _changes(log: Log, pack: int, rng: np.random.Generator) -> dict[int, int]:
    """Another card in the place of one that was dealt. If none is left in the pack, two change places."""
    place = int(rng.integers(len(log.dealt)))
    others = {
        each.card: at for at, each in enumerate(log.dealt) if each.shuffles == log.dealt[place].shuffles
    }
    card = int(rng.choice([each for each in cards_in(pack) if each not in others] or list(others)))
    return {place: card} | ({others[card]: log.dealt[place].card} if card in others else {})


def _differing(one: Any, other: Any) -> frozenset[str]:
    def differs(left: Any, right: Any) -> bool:
        return bool(repr(left) != repr(right))

    return frozenset(name for name, *pair in zip(one._fields, one, other, strict=True) if differs(*pair))


def _noticed(asks: list[Ask], others: list[Ask]) -> dict[int, frozenset[str]]:
    fields: dict[int, frozenset[str]] = {}
    for ask, other in zip(asks, others, strict=False):
        if ask[:2] != other[:2]:  # the deal has taken another course
            break
        if differing := _differing(ask.view, other.view):
            fields.setdefault(int(ask.seat), differing)
    return fields


def sightings(match: Match, seed: int, trials: int, changes_each: int = 4) -> Iterator[Sighting]:
    """The results of changing some of each deal's cards, one at a time."""
    rng, pack = np.random.default_rng(seed), match.game.pack(match.scenario.rules)
    for trial in range(trials):
        log = Log()
        asks = replay(match, seed, trial, table=partial(Watched.of, log)).asks
        answers = [ask.answer or 0 for ask in asks]
        for _ in range(changes_each if log.dealt else 0):
            changed = Log(_changes(log, pack, rng))
            others = replay(
                match, seed, trial, answers=answers, stop=True, table=partial(Watched.of, changed)
            ).asks
            secret = min(
                each.shown.get(place, len(asks)) for each in (log, changed) for place in changed.changes
            )
            owners = frozenset(log.dealt[place].owner for place in changed.changes)
            is_hidden, asked = (
                changed.changes.keys() <= log.hidden,
                frozenset(int(a.seat) for a in asks[:secret]),
            )
            yield Sighting(trial, _noticed(asks[:secret], others), owners, is_hidden, asked)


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
