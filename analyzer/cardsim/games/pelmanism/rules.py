"""The keys of Pelmanism, the cards that they lay out, and its rules in words."""

from typing import Annotated, Literal

from pydantic import Field

from cardsim.inputs.values import counted
from cardsim.model.cards import CLUBS, SPADES, card_name, rank_of, suit_of
from cardsim.model.rules import Rules, key

MOST_CARDS = 162


class PelmanismRules(Rules):
    """The rules of Pelmanism."""

    players: int = key(2, "1–12", "How many play. One plays to clear the table in few turns.", ge=1, le=12)
    decks: int = key(1, "1–3", "How many packs are laid out.", ge=1, le=3)
    jokers: bool = key(True, "yes, no", "Whether each pack has two jokers, which pair with each other.")
    match: Literal["rank", "colour"] = key(
        "rank", "rank, colour", "What the cards of a pair share: their rank, or their rank and colour."
    )
    pairs: Annotated[int, Field(ge=1, le=MOST_CARDS // 2)] | Literal["none"] = key(
        "none",
        "1–81, none",
        "Lay out this many pairs of pictures. Then decks, jokers and match do not apply.",
    )
    stalemate: int = key(
        10_000, "1–1000000", "The game ends after this many turns in a row take no pair.", ge=1, le=10**6
    )


def cards_of(rules: PelmanismRules) -> list[tuple[str, int]]:
    """Each card's name and *kind*. Kinds count from 0, and two cards of one kind are a pair."""
    if rules.pairs != "none":
        return [(f"picture {kind + 1}", kind) for kind in range(rules.pairs) for _ in range(2)]
    kinds = 13 if rules.match == "rank" else 26
    pack = []
    for card in range(4, 56):
        is_red = suit_of(card) not in (CLUBS, SPADES)
        pack.append((card_name(card), (rank_of(card) - 1 + 13 * is_red) % kinds))
    return (pack + [("joker", kinds)] * 2 * rules.jokers) * rules.decks


def kind_sizes(rules: PelmanismRules) -> list[int]:
    """How many cards there are of each kind."""
    kinds = [kind for _, kind in cards_of(rules)]
    return [kinds.count(kind) for kind in range(max(kinds) + 1)]


def in_a_line(rules: PelmanismRules) -> str:
    """The rules that a heading needs."""
    players = counted(rules.players, "player")
    if rules.pairs != "none":
        return f"{players} · {counted(rules.pairs, 'pair')}"
    packs = f"{counted(rules.decks, 'pack')} {'with' if rules.jokers else 'without'} jokers"
    return f"{players} · {packs} · pairs by {'rank' if rules.match == 'rank' else 'rank and colour'}"


def in_words(rules: PelmanismRules) -> list[str]:
    """How the game is played."""
    shared = "picture" if rules.pairs != "none" else "rank" if rules.match == "rank" else "rank and colour"
    jokers = " So are two jokers (our ruling)." if rules.jokers and rules.pairs == "none" else ""
    aim = "The most pairs win, and those who tie share the win."
    return [
        f"{len(cards_of(rules))} cards are shuffled and spread face down.",
        f"Two cards of the same {shared} are a pair.{jokers}",
        "Seat 1 starts. In a turn you show everybody one card and then a second. If they pair, you take them"
        " and go again. If not, they go back face down where they were, and play moves on.",
        f"Play ends when the table is clear, or after {counted(rules.stalemate, 'turn')} in a row without a"
        " pair (our ruling).",
        aim
        if rules.players > 1
        else "Alone, the aim is to need few turns. One that takes a pair counts too.",
    ]
