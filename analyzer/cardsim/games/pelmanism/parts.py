"""Pelmanism in words, and where its solver is found."""

from cardsim.games.pelmanism.game import (
    GAME,
    STALL,
    TURN,
    Layout,
    PelmanismRules,
    kinds_of_cards,
    moves,
    name_of,
    prepare,
    spread,
)
from cardsim.games.pelmanism.sightings import NOWHERE
from cardsim.inputs.values import counted
from cardsim.model.advice import Heard
from cardsim.model.blocks import Block, Text
from cardsim.model.estimate import Row
from cardsim.model.parts import Advice, League, Shortcut, Solver, Words, lazy
from cardsim.model.phrases import Phrase, either, so_many
from cardsim.model.scenario import Question, Scenario, Solution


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
        f"{len(kinds_of_cards(rules))} cards are shuffled and spread face down.",
        f"Two cards of the same {shared} are a pair.{jokers}",
        "Seat 1 starts. In a turn you show everybody one card and then a second. If they pair, you take them"
        " and go again. If not, they go back face down where they were, and play moves on.",
        f"Play ends when the table is clear, or after {counted(rules.stalemate, 'turn')} in a row without a"
        " pair (our ruling).",
        aim
        if rules.players > 1
        else "Alone, the aim is to need few turns. One that takes a pair counts too.",
    ]


def card_names(rules: PelmanismRules) -> list[str]:
    """Every card's name."""
    setup = prepare(rules)
    return [name_of(setup, card) for card in range(len(setup.kind_of))]


def choices(layout: Layout) -> str:
    """The legal answers in words."""
    return ", ".join(map(spell, moves(layout)))


def spell(answer: int) -> str:
    """An answer in words."""
    return "STALL" if answer == STALL else str(answer)


def describe(layout: Layout) -> str:
    """The situation in words."""
    card = "first card" if layout.first == NOWHERE else f"second card, with position {layout.first} face up"
    seen = {position: kind for position, kind in enumerate(layout.kinds.tolist()) if kind >= 0}
    return f"turn {layout.turn + 1}, {card}; the kinds seen, by position: {seen}"


def _length(rules: PelmanismRules, row: Row) -> list[Block]:
    """How long a game lasts, without the idle turns that the rules count out to declare a stalemate."""
    if "game_turns" not in row.figures:
        return []
    turns, stalemates = row.figures["game_turns"], row.figures["stalemates"].mean
    if not stalemates:
        return [Text(f"A game lasts {turns.text()} turns.")]
    return [
        Text(f"The last pair is taken after about {turns.mean - stalemates * rules.stalemate:,.0f} turns.")
    ]


def remarks(scenario: Scenario, row: Row) -> list[Block]:
    if scenario.rules.players == 1:
        unfinished = Text("A stalemate counts the turns played so far, though the table is not clear.")
        return [unfinished] if row.figures["stalemates"].mean else []
    length = _length(scenario.rules, row)
    if not scenario.is_alike:
        return length
    lead = row.figures["starter_lead"]
    effect = ("gains" if lead.mean > 0 else "costs") if lead.is_clear else "does not clearly gain or cost"
    return [*length, Text(f"Starting {effect} pairs, against the average of the other seats.")]


def solve(rules: PelmanismRules, question: Question) -> Solution | None:
    from cardsim.games.pelmanism.solver import findings

    return findings.solve(GAME, rules, question) if question.hand is None else None


TURN.choices, TURN.spell = choices, spell
TURN.describe, TURN.picture = describe, lambda layout: [spread(layout.kinds, {layout.first: "up"})]
GAME.card_names = card_names
KEYS: dict[str, Phrase] = {
    "players": so_many("player"),
    "decks": so_many("pack"),
    "jokers": either("with jokers", "without jokers"),
    "match": {"rank": "pairs by rank", "colour": "pairs by rank and colour"},
    "pairs": {"none": "playing cards", "": so_many("pair")},
    "stalemate": so_many("turn", "a stalemate after {}"),
}
GAME.words = Words(in_a_line, in_words, remarks=remarks, keys=KEYS)
GAME.solver = Solver(lazy(__package__, "solver.exact:exact"), solve)
GAME.league = League(twins=lambda rules: ("none",))  # it plays as `random`
GAME.shortcuts = (
    Shortcut(
        "memory", "How well you remember: perfect, none, recent:cards=K, fading:rate=R.", decision="turn"
    ),
)
GAME.fewest_cards = None
GAME.examples = (
    "cardsim pelmanism --memory perfect --players 1",
    "cardsim pelmanism --memory recent:cards=4..40..4 --against fading",
    "cardsim solve pelmanism --set pairs=7",
)
GAME.advice = Advice(heard={"turn": Heard.PLAINLY})
