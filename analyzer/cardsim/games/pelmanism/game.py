"""What Pelmanism asks, and what it measures. A trial is a whole game."""

from math import lcm

from cardsim.games.pelmanism import views
from cardsim.games.pelmanism.rules import PelmanismRules, cards_of
from cardsim.model.game import Game
from cardsim.model.measure import Measure, seat_names


def _has_rivals(rules: PelmanismRules) -> bool:
    return rules.players > 1


def _result(rules: PelmanismRules) -> Measure:
    parts = lcm(*range(1, rules.players + 1))  # so any number of winners can share a win
    return (
        Measure("win", "Games won", parts, percent=True) if _has_rivals(rules) else Measure("turns", "Turns")
    )


def _seats(rules: PelmanismRules) -> tuple[str, ...]:
    return seat_names(rules.players)


GAME = Game(
    "pelmanism",
    PelmanismRules,
    pack=0,  # its cards may be pictures, so it lays them out itself
    result=_result,
    higher_is_better=_has_rivals,
    par=lambda rules: 1 / rules.players if _has_rivals(rules) else None,
    unit="game",
    default_n=50_000,
    default_strategy="crafty:fight=yes",
    checked=False,
)
TURN = GAME.decision(
    "turn",
    views.Layout,
    question="Which card do you turn up?",
    moves=views.moves,
    legal=views.is_legal,
    choices=lambda layout: ", ".join(map(views.spell, views.moves(layout))),
    spell=views.spell,
    names={"stall": views.STALL},
    describe=views.describe,
    picture=views.picture,
)

PAIRS = GAME.measure("pairs_taken")
STALEMATE = GAME.measure("stalemates", percent=True)
STARTER_LEAD = GAME.measure(
    "starter_lead",
    "Starter's lead in pairs",
    scale=lambda rules: rules.players - 1,
    signed=True,
    when=_has_rivals,
)
TURNS = GAME.measure("game_turns", "Turns, with those of a stalemate", detail=True, when=_has_rivals)
WIN_BY_SEAT = GAME.breakdown("win_by_seat", _seats, rows_are="Seat", when=_has_rivals)
PAIRS_BY_SEAT = GAME.breakdown("pairs_by_seat", _seats, rows_are="Seat", of=PAIRS, when=_has_rivals)

GAME.card_names = lambda rules: [name for name, _ in cards_of(rules)]
