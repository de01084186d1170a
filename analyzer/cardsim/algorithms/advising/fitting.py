"""One deal that fits the moves which a question tells. What the question leaves open is made up."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from cardsim.algorithms.advising.chains import EVENTS, climb
from cardsim.algorithms.advising.moment import stacked
from cardsim.algorithms.advising.moves import choices_of, legal_moves, understood
from cardsim.algorithms.advising.worlds import Explorer, can_imagine
from cardsim.compiler.primitives.rng import Rng
from cardsim.engine.charts.outline import in_full
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import Ask, Replay, replay
from cardsim.errors import CardsimError
from cardsim.model import trace
from cardsim.model.advice import Position
from cardsim.model.cards import Card, Cards, cards_in
from cardsim.model.scenario import Question, Scenario
from cardsim.model.table import NOBODY, SEEN, TRACED

# (the turn, the next word or None, whether a hand is given) gives a move that goes without saying, or None.
Unsaid = Callable[[Ask, str | None, bool], int | None]

UNKNOWN = "?"  # a move that you did not see
MOST_WORDS = 4  # in one move, unless commas part them
MOST_MOVES = 500
CLIMBING = 400_000  # changes that are tried, to make a move legal
TRIED = 5  # other values, to see whether you could tell them from the one that was made up
_PARTING = re.compile("[,;]")
_AMOUNT = re.compile(r"(raise|match|matche|call|bet)s?( to| by)? \d+")


def always_said(ask: Ask, word: str | None, has_hand: bool) -> int | None:
    """No move goes without saying."""
    return None


def events_in(played: Replay) -> list[list[int]]:
    """The rows of its trace."""
    return played.table.trace[: played.table.state[TRACED]].tolist()  # type: ignore[no-any-return]


class Reader:
    """One pass through the moves. `position` is the deal so far."""

    def __init__(self, scenario: Scenario, question: Question, unsaid: Unsaid) -> None:
        usual = read_player(scenario.game, scenario.game.default_strategy)  # no strategy is ever asked
        self.match = Match(replace(scenario, player=usual, against=usual, others=(), seat=0))
        self.question, self._unsaid = question, unsaid
        self.pack, self.position = self.match.game.reader(scenario.rules), Position(None, is_whole=True)
        self.told: list[str] = []  # cards that were named among the moves

    def play(self, position: Position | None = None) -> Replay:
        """As far as the first turn that has no legal answer."""
        position = position or self.position
        return replay(self.match, 0, 0, answers=position.answers, stop=True, table=stacked(position))

    def _change(self, **fields: Any) -> None:
        self.position = self.position._replace(**fields)

    def _take_events(self, events: Any) -> None:
        """Any later ones are kept, since they may hold a card that has been named."""
        stack, kinds = self.position.stack[len(events) :], self.position.kinds[len(events) :]
        self._change(
            stack=[*events[:, trace.VALUE].tolist(), *stack], kinds=[*events[:, trace.KIND].tolist(), *kinds]
        )

    def turn(self) -> Ask | None:
        """The next, or None if the deal is over."""
        played = self.play()
        self._take_events(played.table.trace[: played.table.state[TRACED]])
        return None if played.is_over else played.asks[-1]

    @cached_property
    def _explorer(self) -> Explorer | None:
        return Explorer(self.match, 0) if can_imagine(self.match) else None

    def fit(self, you: int = NOBODY) -> bool:
        """Change what was made up until every answer is legal, and it is the turn of any seat named."""
        if self._explorer is None:
            return False
        answers, chain = self.position.answers, self._explorer.chain
        given, goal = self._explorer.follow(answers, you, self.position), len(answers) + (you != NOBODY)
        if climb(chain, len(answers), given, goal, CLIMBING) < goal:
            return False
        self._take_events(chain.events[: chain.sizes[EVENTS]])
        return True

    def are_cards(self, ask: Ask, played: Replay | None = None) -> bool:
        """Whether every move is a card of the seat's, though the decision does not say so."""
        events = events_in(played or self.play())
        own = {
            row[trace.VALUE] for row in events if (row[trace.SEAT], row[trace.KIND]) == (ask.seat, trace.CARD)
        }
        moves = legal_moves(ask.decision, ask.view)
        return self.pack.is_plain and ask.decision.answer is int and bool(moves) and set(moves) <= own

    def played_cards(self, seat: int | None = None) -> list[int]:
        """The cards that the moves have named: a seat's, or everybody's."""
        played, found = self.play(), []
        for place, ask in enumerate(played.asks[:-1]):
            if seat in (None, ask.seat) and place not in self.position.unsaid and ask.answer is not None:
                is_card = ask.decision.answer is Card or self.are_cards(ask, played)
                found += cards_in(ask.answer) if ask.decision.answer is Cards else [ask.answer] * is_card
        return found

    def _meaning(self, ask: Ask, text: str) -> int | None:
        with suppress(CardsimError):
            if (move := understood(ask.decision, ask.view, text)) is not None:
                return move
        cards = self.pack.meant(text)
        return cards[0] if len(cards) == 1 and self.are_cards(ask) else None

    def _size_of_move(self, ask: Ask, words: list[str], is_parted: bool) -> int:
        """How many of these words make the next move. A filler, such as 'raise', could be a move itself."""
        decision, texts = ask.decision, [" ".join(words[:size]).lower() for size in range(len(words) + 1)]
        sizes = range(1, len(words) + 1 if decision.answer is Cards else min(len(words), MOST_WORDS) + 1)
        known = {size: move for size in sizes if (move := self._meaning(ask, texts[size])) is not None}
        if is_parted and len(words) in known:
            return len(words)
        if decision.answer is Cards:
            return max((size for size, move in known.items() if decision.legal(ask.view, move)), default=1)
        names = {
            *decision.spellings,
            *(decision.said(ask.view, each).lower() for each in legal_moves(decision, ask.view)),
        }
        whole = [size for size in known if texts[size] in names or _AMOUNT.fullmatch(texts[size])]
        return max(whole, default=min(known, default=1))

    def _next_move(self, ask: Ask, phrases: list[list[str]]) -> tuple[str, int | None]:
        words = phrases[0]
        size = self._size_of_move(ask, words, bool(_PARTING.search(self.question.so_far or "")))
        text, words[:size] = " ".join(words[:size]), []
        if not words:
            del phrases[0]
        return text, self._meaning(ask, text)

    def _make(self, ask: Ask, move: int) -> bool:
        self._change(answers=[*self.position.answers, move])
        return bool(ask.decision.legal(ask.view, move)) or self.fit()

    def read_moves(self) -> Ask:
        """Make them all, and give the turn that follows."""
        phrases = [each.split() for each in _PARTING.split(self.question.so_far or "") if each.strip()]
        self._change(answers=[], unsaid=[])
        self.told, number = [], 0
        while (ask := self.turn()) and len(self.position.answers) < MOST_MOVES:
            implied = self._unsaid(
                ask, phrases[0][0].lower() if phrases else None, self.question.hand is not None
            )
            if implied is not None:
                self._make(ask, implied)
                continue
            if not phrases:
                return ask
            text, move = self._next_move(ask, phrases)
            if text == UNKNOWN:
                self._change(unsaid=[*self.position.unsaid, len(self.position.answers)])
                move = some_moves(ask)[0]
            elif move is None and self.pack.meant(text) and not text.isdigit() and ask.decision.answer is int:
                self.told.append(text)
                continue
            number += 1
            if move is None or not self._make(ask, move):
                raise CardsimError(
                    f"Move {number} of --so-far is impossible: {self._objection(ask, text, move)}"
                )
        if ask:
            raise CardsimError(f"--so-far may have up to {MOST_MOVES} moves.")
        if phrases:
            raise CardsimError(f"Move {number + 1} of --so-far is impossible: the play is over by then.")
        raise CardsimError("Those moves end the play, so you have no move to make.")

    def _objection(self, ask: Ask, text: str, move: int | None) -> str:
        if move is not None and (ask.decision.answer is not int or self.are_cards(ask)):
            return (
                f"no deal was found that fits your cards and the earlier moves, and lets seat {ask.seat + 1}"
                f" play '{text[:40]}'."
            )
        cause = "is no move that I know" if move is None else "is not allowed here"
        choices = (
            ""
            if self.are_cards(ask)
            else f" Seat {ask.seat + 1} may choose: {choices_of(ask.decision, ask.view)}."
        )
        return f"'{text[:40]}' {cause}.{choices}"

    def with_value(self, place: int, value: int) -> Position:
        """The deal with another value for one event. A card that is already dealt changes places with it."""
        stack, kinds = list(self.position.stack), self.position.kinds
        others = [
            n for n, each in enumerate(stack) if each == value and kinds[n] == kinds[place] != trace.ROLL
        ]
        is_spare = kinds[place] == trace.CARD and len(others) < self.pack.copies[value]
        loose = [each for each in others if each not in self.position.pinned_places]
        if loose and not is_spare and stack[place] != value:
            stack[loose[-1]] = stack[place]
        stack[place] = value
        return self.position._replace(stack=stack)

    def pin(self, places: Sequence[int], cards: Sequence[int]) -> None:
        """Deal these cards, and never change them."""
        for place, card in zip(places, cards, strict=True):
            self.position = self.with_value(place, card)
            self._change(pinned_places=[*self.position.pinned_places, place])

    def _knowledge(self, position: Position, you: int) -> tuple[list[int], int] | None:
        """Your views and the digest of what you are shown, or None if the moves do not then come to you."""
        try:
            played = self.play(position)
        except CardsimError:  # a card that is dealt twice
            return None
        if played.is_over or len(played.asks) != len(position.answers) + 1 or played.asks[-1].seat != you:
            return None
        views = [in_full(ask.decision).key(ask.view) for ask in played.asks if ask.seat == you]
        return views, int(played.table.state[SEEN + you])

    def told_apart(self, others: Iterable[Position], you: int, by_views: bool = False) -> list[bool]:
        """For each of the first few other deals that the moves allow, whether you could tell it from this."""
        own, parts = self._knowledge(self.position, you), 1 if by_views else 2
        found = (self._knowledge(other, you) for other in islice(others, TRIED))
        return [own[:parts] != each[:parts] for each in found if own and each]

    def can_see(self, place: int, out_of: int, you: int) -> bool:
        """Whether you could tell if one event were otherwise."""
        stack, pinned = self.position.stack, self.position.pinned_places
        undealt, is_card = self.pack.copies - Counter(stack), self.position.kinds[place] == trace.CARD
        loose = set(stack) - {stack[each] for each in pinned}
        cards = set(undealt) or loose - set(self.played_cards())
        values = sorted((cards if is_card else set(range(min(out_of, MOST_MOVES)))) - {stack[place]})
        spread = dict.fromkeys(values[n * (len(values) - 1) // (TRIED - 1)] for n in range(TRIED) if values)
        differ = self.told_apart((self.with_value(place, value) for value in spread), you)
        # With no card to spare it changes places with another, which may be the one that you can see.
        return any(differ) if undealt or not is_card else 2 * sum(differ) > len(differ)


def some_moves(ask: Ask) -> list[int]:
    """The legal ones or, where they are not listed, some that are drawn."""
    return legal_moves(ask.decision, ask.view, Rng(np.zeros(1, np.int64)))
