"""A game of the family: its own keys, presets and decisions, on the round and the solver that all share."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from cardsim.games.twenty_one import cautions
from cardsim.games.twenty_one.round.measures import measures
from cardsim.games.twenty_one.round.setup import open_ended
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.model.cards import RANK_NAMES
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.measure import Measure
from cardsim.model.parts import Advice, Bank, Sittings, Solver, lazy

GameRules = TypeVar("GameRules", bound=TwentyOneRules)


def family_game(
    name: str,
    rules: type[GameRules],
    presets: Mapping[str, Mapping[str, Any]],
    decisions: Sequence[Decision],
    title: str = "",
) -> Game[GameRules]:
    """The game, still without its words."""
    game = Game(
        name,
        rules,
        title=title,
        banked=True,
        presets=presets,
        pack=0,  # it deals from a shoe of its own
        result=lambda rules: Measure("profit", "Profit per round", rules.scale, signed=True, units="units"),
        par=lambda rules: 0 if rules.bank_passes else None,
        seats=lambda rules: rules.seats,
        unit="round",
        default_strategy="optimal",
        checked=False,
    )
    game.decisions = list(decisions)
    game.own_seats = lambda rules, seat: {(seat + spot) % rules.seats for spot in range(rules.spots)}
    game.solver = Solver(lazy(__package__, "findings.exact:exact"))
    game.bank = Bank(cautions.payouts, cautions.long_odds, cautions.impossible)
    game.sittings = Sittings(
        length=lambda rules: rules.rounds if rules.in_sittings else 1,
        open_ended=open_ended,
        program=lazy(__package__, "fast.tabulated:program"),
        forms=lazy(__package__, "fast.tabulated:forms"),
        evenings=lazy(__package__, "fast.tabulated:evenings"),
    )
    game.fast_path = lazy(__package__, "fast.groups:groups")
    game.counting = lazy(__package__, "count_report.findings:counting")
    game.advice = Advice(
        judge=lazy(__package__, "findings.coach:judge"),
        quiz=lazy(__package__, "findings.coach:running_count"),
    )
    game.listed_measures = measures
    game.card_names = lambda rules: RANK_NAMES
    return game
