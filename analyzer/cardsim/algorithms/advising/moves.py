"""A decision's moves: listing them, and reading them as people type them."""

import re
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Rng
from cardsim.engine.playing.answers import BoundAnswer
from cardsim.engine.playing.replay import Ask
from cardsim.errors import CardsimError
from cardsim.inputs.cards import in_short
from cardsim.model.cards import Card, Cards, parse_cards
from cardsim.model.decision import Decision
from cardsim.model.player import Player
from cardsim.model.scenario import Scenario
from cardsim.model.strategy import MEMORY, SEAT

MOST_LISTED = 1000
DRAWN = 1000  # so many moves stand for those that cannot be listed
_FILLERS = {"i", "the", "and", "to", "play", "lead", "pass", "name", "turn", "bet", "stake", "raise", "down"}
_POLITE = re.compile(r" (me|us|one|a card|another|please)\b")  # as in 'twist me one'


def legal_moves(decision: Decision, view: Any, chance: Rng | None = None) -> list[int]:
    """Every legal move or, where they cannot be listed, some that are drawn."""
    if decision.moves:
        return list(map(int, decision.moves(view)))[:MOST_LISTED]
    if decision.answer is Card:
        return [card for card in range(63) if decision.legal(view, card)]
    return list(dict.fromkeys(int(decision.draw(view, chance)) for _ in range(DRAWN))) if chance else []


def usual_move(scenario: Scenario, player: Player, ask: Ask) -> int:
    """What a strategy answers to one view, with nothing in its memory."""
    bound = BoundAnswer(player.answers[ask.decision], scenario.rules)
    state = np.zeros(MEMORY + max(each.words for each in bound.strategies), np.int64)
    state[SEAT] = ask.seat
    return bound(ask.view, state.ctypes.data, bound.data)


def _by_name(decision: Decision, view: Any, text: str) -> int | None:
    """A name in full, or else the first legal move whose name begins so."""
    names = {name.lower(): decision.meant(view, move) for name, move in decision.spellings.items()}
    moves = legal_moves(decision, view)
    said = [decision.said(view, move).lower() for move in moves]
    names |= {name: moves[said.index(name)] for name in said}  # of two that are called alike, the first
    if decision.is_yes_or_no(view):
        names = {"y": 1, "n": 0, "yes": 1, "no": 0, "true": 1, "false": 0} | names
    if text in names or decision.answer is Card:
        return names.get(text)
    begun = (move for name, move in names.items() if text.isalpha() and name.startswith(text))
    return next((move for move in begun if decision.legal(view, move)), None)


def understood(decision: Decision, view: Any, text: str) -> int | None:
    """The move that some text means, legal or not."""
    words = re.findall(r"[^\s,;.!]+", in_short(text))
    bare = " ".join(word for word in words if word not in _FILLERS)
    if decision.answer is Cards:
        return parse_cards(bare)
    singular = re.sub(r"(?<=ch)es\b|(?<=[a-z]{3})s\b", "", " ".join(words))  # as in 'matches' and 'raises'
    if (
        singular != " ".join(words)
        and decision.answer is int
        and _by_name(decision, view, " ".join(words)) is None
    ):
        return understood(decision, view, singular)
    for said in filter(None, [" ".join(words), bare, _POLITE.sub("", bare)]):
        if (move := _by_name(decision, view, said)) is not None:
            return move
    if number := re.fullmatch(r"(by |match |call )?(-?\d{1,15})", bare if decision.answer is int else ""):
        base = _by_name(decision, view, "match") if number[1] == "by " else 0
        move = None if base is None else base + int(number[2])
        is_number = move is not None and (decision.called(move) == str(move) or decision.is_yes_or_no(view))
        return move if is_number else None  # a move that has a name is not typed as its code
    return None


def read_move(decision: Decision, view: Any, text: str) -> int:
    """The legal move that some text means."""
    move = understood(decision, view, text)
    if move is None or not decision.legal(view, move):
        cause = "is no move that I know" if move is None else "is not allowed here"
        raise CardsimError(f"'{text.strip()[:40]}' {cause}. You may choose: {choices_of(decision, view)}.")
    return move


def choices_of(decision: Decision, view: Any) -> str:
    """The legal moves, as they may be typed."""
    names = list(dict.fromkeys(decision.said(view, move) for move in legal_moves(decision, view)))
    if decision.answer is not int or not names:
        return decision.choices(view)
    return ", ".join(names if len(names) <= 12 else [*names[:5], "…", *names[-2:]])


def question_of(decision: Decision, view: Any) -> str:
    """The decision's own question, unless that offers a move which is not legal here."""
    words = re.findall(r"[a-z]{2,}", decision.question.lower())
    offered = (decision.meant(view, decision.names[word]) for word in words if word in decision.names)
    if not all(decision.legal(view, move) for move in offered):
        return "Your move?"
    return decision.question or f"{decision.name.capitalize()}?"
