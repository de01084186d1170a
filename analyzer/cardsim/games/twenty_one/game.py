"""What Pontoon asks of its punters and its banker."""

from collections.abc import Callable
from typing import Any

from cardsim.games.twenty_one.rules import PRESETS, PontoonRules
from cardsim.games.twenty_one.views import (
    SPLIT,
    STICK,
    TWIST,
    Action,
    Bank,
    FirstShoot,
    FourthShoot,
    Hand,
    SplitShoot,
    Stake,
    is_legal_move,
    value_name,
)
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.measure import Measure
from cardsim.model.player import Answer, Player


def result(rules: PontoonRules) -> Measure:
    """The profit of a round, in units."""
    return Measure("profit", "Profit per round", rules.scale, signed=True, units="units")


def _spell_move(move: int) -> str:
    return f"Action.{Action(move).name}" if STICK <= move <= SPLIT else str(move)


def _describe_hand(hand: Hand) -> str:
    words = f"{'soft' if hand.soft else 'hard'} {hand.total} in {hand.cards} cards"
    words += ", a pair" if hand.pair else ""
    words += f", bought up to {hand.stake} first stakes" if hand.stake > 1 else ""
    return words + (f", with the banker showing {value_name(hand.banker)}" if hand.banker else "")


def _describe_card(view: Stake | FirstShoot | SplitShoot) -> str:
    return f"the first card is {value_name(view.card)}" if view.card else "no card is dealt yet"


def _describe_bank(bank: Bank) -> str:
    own = f"{'soft' if bank.soft else 'hard'} {bank.total} in {bank.cards} cards"
    return f"{own}, against {'a trick' if bank.trick else f'a hand of {bank.punter_cards} cards'}"


def _shoot(
    name: str, view: type, moment: str, describe: Callable[[Any], str], least_hands: int = 1
) -> Decision:
    return GAME.decision(
        name,
        view,
        question=f"How many units to shoot {moment}?",
        moves=lambda view: range(view.room + 1),
        legal=lambda view, units: 0 <= units <= view.room,
        when=lambda rules: rules.kitty and rules.most_hands >= least_hands,
        choices=lambda view: f"a whole number from 0 to {view.room}",
        describe=describe,
    )


GAME = Game(
    "pontoon",
    PontoonRules,
    banked=True,
    presets=PRESETS,
    pack=0,  # suits never matter, so it deals from a shoe of its own
    result=result,
    par=lambda rules: 0 if rules.bank_passes else None,
    seats=lambda rules: rules.seats,
    unit="round",
    default_strategy="optimal",
    checked=False,
)
PLAY = GAME.decision(
    "play",
    Hand,
    question="Stick, twist, buy or split?",
    moves=lambda hand: [move for move in range(SPLIT + 1) if is_legal_move(hand, move)],
    legal=is_legal_move,
    choices=lambda hand: ", ".join(_spell_move(move) for move in Action if is_legal_move(hand, move)),
    spell=_spell_move,
    describe=_describe_hand,
)
STAKE = GAME.decision(
    "stake",
    Stake,
    question="How many units to stake on the first card?",
    moves=lambda view: range(1, view.max_stake + 1),
    legal=lambda view, units: 1 <= units <= view.max_stake,
    when=lambda rules: rules.max_stake > 1,
    choices=lambda view: f"a whole number from 1 to {view.max_stake}",
    describe=_describe_card,
)
FIRST_SHOOT = _shoot("first-shoot", FirstShoot, "on the first card", _describe_card)
SPLIT_SHOOT = _shoot("split-shoot", SplitShoot, "on a later hand of a split", _describe_card, least_hands=2)
FOURTH_SHOOT = _shoot(
    "fourth-shoot", FourthShoot, "just before the fourth card", lambda view: _describe_hand(view.hand)
)
BANK = GAME.decision(
    "bank",
    Bank,
    question="As banker, stick or twist?",
    moves=lambda bank: (STICK, TWIST),
    legal=lambda bank, move: STICK <= move <= TWIST,
    choices=lambda bank: "Action.STICK, Action.TWIST",
    spell=_spell_move,
    describe=_describe_bank,
)
FIXED = "rule"  # the banker who keeps to `banker-sticks`


def is_built_in(answer: Answer, name: str) -> bool:
    """Whether an answer is our own strategy of this name, whose moves the solver has without asking."""
    strategy = answer.strategy
    return strategy.name == name and getattr(strategy.function, "__module__", "").startswith(
        "cardsim_strategies."
    )


def keeps_to_rule(player: Player) -> bool:
    """Whether a player banks by the fixed rule, which is in the banker's graph and need never be asked."""
    return is_built_in(player.answers[BANK], FIXED)
