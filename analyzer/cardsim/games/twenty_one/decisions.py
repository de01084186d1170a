"""What the round asks of punters and bankers, in Pontoon's words or in a casino's."""

from collections.abc import Callable
from typing import Any

from cardsim.games.twenty_one import casino_views as casino
from cardsim.games.twenty_one.views import (
    BUY,
    BUY_MAX,
    MOVES,
    SPLIT,
    STICK,
    SURRENDER,
    TWIST,
    Action,
    Bank,
    FirstShoot,
    FourthShoot,
    Hand,
    Kitty,
    SplitShoot,
    Stake,
    is_legal_move,
    value_name,
)
from cardsim.games.twenty_one.vocabulary import PONTOON_WORDS
from cardsim.inputs.values import spell
from cardsim.model.decision import Decision
from cardsim.model.player import Answer, Player

_NAMES = {spell(move): move for move in Action} | {"stand": STICK, "hit": TWIST, "p": SPLIT}
_PRICES = {
    f"buy{word} {price}": move
    for word in ("", " for")
    for price, move in (("1", BUY), ("one", BUY), ("2", BUY_MAX), ("two", BUY_MAX))
}


def _say_move(hand: Hand, move: int) -> str:
    return PONTOON_WORDS.move(BUY if move == BUY_MAX and hand.max_price < 2 else move)


def _spell_move(move: int) -> str:
    return f"Action.{Action(move).name}" if STICK <= move <= SPLIT else str(move)


def _describe_hand(hand: Hand) -> str:
    words = f"{'soft' if hand.soft else 'hard'} {hand.total} in {hand.cards} cards"
    words += ", a pair" if hand.pair else ""
    words += f", bought up to {hand.stake} first stakes" if hand.stake > 1 else ""
    return words + (f", with the banker showing {value_name(hand.banker)}" if hand.banker else "")


def _describe_card(view: Stake | FirstShoot | SplitShoot) -> str:
    return f"the first card is {value_name(view.card)}" if view.card else "no card is dealt yet"


def _stakes_allowed(view: Stake) -> str:
    allowed = f"a whole number from {view.min_stake} to {view.max_stake}"
    if not view.card:
        return allowed
    return (
        f"{allowed}. Nobody who has seen a card may stake 0. To sit out, go by true_count alone, or add"
        " --set stake-first=yes"
    )


def _describe_bank(bank: Bank) -> str:
    own = f"{'soft' if bank.soft else 'hard'} {bank.total} in {bank.cards} cards"
    rival = "a trick" if bank.trick else f"a hand of {bank.punter_cards} cards"
    return f"{own}, against {rival}" + (f" and {bank.hands - 1} more" if bank.hands > 1 else "")


def _picture(describe: Callable[[Any], str]) -> Callable[[Any], list[str]]:
    return lambda view: [f"Your turn: {describe(view)}."]


def _shoot(
    number: int, name: str, view: type, moment: str, describe: Callable[[Any], str], least_hands: int = 1
) -> Decision:
    return Decision(
        number,
        name,
        view,
        question=f"How many units to shoot {moment}?",
        moves=lambda view: range(view.room + 1),
        legal=lambda view, units: 0 <= units <= view.room,
        when=lambda rules: rules.kitty and rules.most_hands >= least_hands,
        choices=lambda view: f"a whole number from 0 to {view.room}",
        describe=describe,
        picture=_picture(describe),
    )


PLAY = Decision(
    0,
    "play",
    Hand,
    question="Stick, twist, buy or split?",
    moves=lambda hand: [move for move in range(SPLIT + 1) if is_legal_move(hand, move)],
    legal=is_legal_move,
    choices=lambda hand: ", ".join(_spell_move(move) for move in Action if is_legal_move(hand, move)),
    spell=_spell_move,
    names=_NAMES | _PRICES,
    say=_say_move,
    describe=_describe_hand,
    picture=_picture(_describe_hand),
)
STAKE = Decision(
    1,
    "stake",
    Stake,
    question="How many units to stake on the first card?",
    moves=lambda view: range(view.min_stake, view.max_stake + 1),
    legal=lambda view, units: view.min_stake <= units <= view.max_stake,
    when=lambda rules: rules.max_stake > 1,
    choices=_stakes_allowed,
    describe=_describe_card,
    picture=_picture(_describe_card),
)
FIRST_SHOOT = _shoot(2, "first-shoot", FirstShoot, "on the first card", _describe_card)
SPLIT_SHOOT = _shoot(
    3, "split-shoot", SplitShoot, "on a later hand of a split", _describe_card, least_hands=2
)
FOURTH_SHOOT = _shoot(
    4, "fourth-shoot", FourthShoot, "just before the fourth card", lambda view: _describe_hand(view.hand)
)
BANK = Decision(
    5,
    "bank",
    Bank,
    question="As banker, stick or twist?",
    moves=lambda bank: (STICK, TWIST),
    legal=lambda bank, move: STICK <= move <= TWIST,
    choices=lambda bank: "Action.STICK, Action.TWIST",
    spell=_spell_move,
    names=_NAMES,
    omit=("all_hands",),
    describe=_describe_bank,
    picture=_picture(_describe_bank),
)
PUT_UP = Decision(
    6,
    "kitty",
    Kitty,
    question="As banker, how many units do you put in the kitty?",
    moves=lambda view: range(view.least, view.most + 1),
    legal=lambda view, units: view.least <= units <= view.most,
    when=lambda rules: rules.most_kitty > rules.kitty,
    choices=lambda view: f"a whole number from {view.least} to {view.most}",
    describe=lambda view: "the kitty is empty",
    picture=lambda view: [],
)
PONTOON_DECISIONS = PLAY, STAKE, FIRST_SHOOT, SPLIT_SHOOT, FOURTH_SHOOT, BANK, PUT_UP


def _spell_casino_move(move: int) -> str:
    return f"Action.{casino.Action(move).name}" if move in list(casino.Action) else str(move)


def _describe_casino_hand(hand: casino.Hand) -> str:
    words = f"{'soft' if hand.soft else 'hard'} {hand.total} in {hand.cards} cards"
    words += ", a pair" if hand.pair else ""
    words += ", doubled" if hand.bets > 1 else ""
    words += ", after a split" if hand.split else ""
    return f"{words}, with the dealer showing {value_name(hand.dealer)}"


CASINO_PLAY = Decision(
    0,
    "play",
    casino.Hand,
    question="Stand, hit, double, split or surrender?",
    moves=lambda hand: [move for move in range(MOVES) if casino.is_legal_move(hand, move)],
    legal=casino.is_legal_move,
    choices=lambda hand: ", ".join(
        _spell_casino_move(each) for each in casino.Action if casino.is_legal_move(hand, each)
    ),
    spell=_spell_casino_move,
    names={spell(move): move for move in casino.Action}
    | {"stick": STICK, "twist": TWIST, "p": SPLIT, "r": SURRENDER},
    describe=_describe_casino_hand,
    picture=_picture(_describe_casino_hand),
)
BET = Decision(
    1,
    "bet",
    casino.Bet,
    question="How many units to bet? 0 sits the round out.",
    moves=lambda view: range(view.max_bet + 1),
    legal=lambda view, units: 0 <= units <= view.max_bet,
    choices=lambda view: f"a whole number from 0 to {view.max_bet}",
    describe=lambda view: "no card is dealt yet",
    picture=lambda view: [],
    automatic=lambda rules, view: None if rules.in_sittings and view.max_bet > 1 else 1,
)
INSURE = Decision(
    2,
    "insure",
    casino.Insurance,
    question="Take insurance against the dealer's ace?",
    moves=lambda view: (False, True),
    when=lambda rules: rules.insurance,
    describe=lambda view: f"a total of {view.total}, with the dealer showing an ace",
    picture=lambda view: [f"You have {view.total}."],
)
CASINO_DECISIONS = CASINO_PLAY, BET, INSURE
FIXED = "rule"  # the banker who keeps to `banker-sticks`


def is_built_in(answer: Answer, name: str) -> bool:
    """Whether an answer is our own strategy of this name, whose moves the solver has without asking."""
    strategy = answer.strategy
    return strategy.name == name and getattr(strategy.function, "__module__", "").startswith(
        "cardsim_strategies."
    )


def playing(player: Player) -> Answer:
    """How a player of any of the family's games plays a hand."""
    return list(player.answers.values())[PLAY.number]


def staking(player: Player) -> Answer:
    """What he stakes."""
    return list(player.answers.values())[STAKE.number]


def banking(player: Player) -> Answer:
    """How a player of Pontoon banks."""
    return list(player.answers.values())[BANK.number]


def keeps_to_rule(player: Player) -> bool:
    """Whether a player banks by the fixed rule, which is in the banker's graph and need never be asked."""
    return len(player.answers) <= BANK.number or is_built_in(banking(player), FIXED)
