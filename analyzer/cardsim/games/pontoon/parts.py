"""Pontoon's optional parts: its words, solver, charts, sittings and fast path."""

from cardsim.games.pontoon import bank, cautions, house, words
from cardsim.games.twenty_one.game import BANK, FIXED, GAME
from cardsim.games.twenty_one.round.measures import measures
from cardsim.games.twenty_one.round.setup import open_ended
from cardsim.games.twenty_one.rules import PontoonRules
from cardsim.model.estimate import TOO_CLOSE, Estimate
from cardsim.model.parts import Advice, Bank, House, Shortcut, Sittings, Solver, Words, lazy
from cardsim.model.scenario import Scenario

_FAMILY = "cardsim.games.twenty_one"


def meaning(rules: PontoonRules, value: Estimate) -> str:
    if value.margin and not value.is_clear:
        return TOO_CLOSE
    amount = f"{abs(100 * value.mean):.{1 if abs(value.mean) >= 0.01 else 2}f}"
    who = "as a punter you" if rules.bank_passes else "you"
    return f"{who} {'win' if value.mean < 0 else 'lose'} about {amount} for every 100 first staked"


def correction(scenario: Scenario) -> str:
    if scenario.rules.stake_first and scenario.rules.max_stake > 1:
        return "let the punter see a card before staking, which these rules do not"
    return "cut each sitting short, which gave too much weight to early rounds" * open_ended(scenario)


GAME.words = Words(
    words.describe,
    words.rules_in_words,
    meaning,
    lazy(__package__, "remarks:remarks"),
    cautions.cautions,
    house.assumptions,
)
GAME.solver = Solver(lazy(_FAMILY, "solver.players:exact"), lazy(__package__, "solving:solve"))
GAME.advice = Advice(options={"banker": "With --hand: the banker's card, where it shows."})
GAME.bank = Bank(
    bank.payouts,
    bank.long_odds,
    cautions.impossible,
    bank.variations,
    simple_strategies=("threshold:stick=15..18", "mimic", "book", "random"),
)
GAME.house = House(
    BANK,
    FIXED,
    house.facing,
    house.lifelike,
    lambda rules: rules.bank_passes,
    solved=("best-reply", "equilibrium"),
    simple=(FIXED, "watchful", "equilibrium"),
)
GAME.sittings = Sittings(
    length=lambda rules: rules.sitting if rules.in_sittings else 1,
    open_ended=open_ended,
    program=lazy(_FAMILY, "fast.tabulated:program"),
    evenings=lazy(_FAMILY, "fast.tabulated:evenings"),
)
GAME.fast_path = lazy(_FAMILY, "fast.groups:groups")
GAME.chart_reader = lazy(_FAMILY, "charts.play:read_chart")
GAME.listed_measures = measures
GAME.correction = correction
GAME.shortcuts = (
    Shortcut(
        "stick",
        "Stick at this total or more, else twist. Never buy or split.",
        "threshold",
        phrase="you stick on {}",
    ),
    Shortcut(
        "soft-stick",
        "With --stick: stick on a soft total only from here.",
        "threshold",
        phrase="you stick on soft {}",
    ),
)
GAME.examples = (
    "cardsim pontoon --stick 16 -n 1e6",
    "cardsim pontoon --stick 15..19 -n 1e8 -o stick.png",
    "cardsim pontoon --rules casino --strategy book --precision 0.01%",
    "cardsim pontoon --stick 16 --bank rule --bank best-reply --exact",
    "cardsim pontoon --rules british-table",
    "cardsim pontoon --strategy mine.py:greedy --show 3",
)
