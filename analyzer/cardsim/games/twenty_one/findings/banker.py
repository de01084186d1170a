"""The coach of a banker: whether to stick or twist, given what the punters' draws say of their hands."""

from functools import lru_cache

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.twenty_one.findings.reasons import busting
from cardsim.games.twenty_one.round.bags import values_in
from cardsim.games.twenty_one.round.graph import STAKED, STANDING
from cardsim.games.twenty_one.round.settlement import winnings
from cardsim.games.twenty_one.round.signals import Sight, joined, signal_of
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.chances import holdings_of
from cardsim.games.twenty_one.solver.hands import tree_of
from cardsim.games.twenty_one.solver.play import Punter
from cardsim.games.twenty_one.solver.players import punter_of
from cardsim.games.twenty_one.solver.reply import (
    SHALLOW,
    Sticking,
    bankers_values,
    joint_chances,
    sticking,
    watchful_sight,
)
from cardsim.games.twenty_one.standings import BUST, PONTOON
from cardsim.games.twenty_one.views import STICK, TWIST, Bank, Shown, shown_hand
from cardsim.model.advice import Ranking, Valued
from cardsim.model.estimate import Estimate
from cardsim.model.scenario import Scenario

# For each unit at stake. It covers the gap between moves that an equilibrium mixes, and hands taken apart.
LEEWAY = 0.02


@lru_cache(maxsize=4)
def _stuck(rules: TwentyOneRules, punter: Punter, stake: int) -> tuple[Sticking, Sight]:
    sight = watchful_sight(rules, SHALLOW, sums=True)
    made = min(punter.staking, key=lambda each: abs(each - stake))
    return sticking(punter, tree_of(rules, joined(sight, punter.sight)), made), sight


def _behind(rules: TwentyOneRules, punter: Punter, hand: Shown, column: int) -> tuple[Floats, Floats]:
    """The hands that may lie behind what was seen of one.

    It gives [hand, handful], the chance of each with each of the banker's, and [hand, his standing], its win.
    """
    stuck, sight = _stuck(rules, punter, hand.first_stake)
    tree, mask = stuck.tree, sight[0][hand.cards - 2]
    is_like = (tree.draws == hand.cards - 2) & (tree.signal & mask == signal_of(hand.draws, 0) & mask)
    is_met = (stuck.orders[column] > 0) & (tree.split == 0) & (tree.fact(STANDING) != PONTOON)
    hands = np.flatnonzero(is_like & is_met)
    if not len(hands):
        raise LookupError
    chances = joint_chances(rules, tree, hands, stuck.again) * stuck.orders[column, hands, None]
    won = winnings(rules)[tree.fact(STAKED)[hands], tree.fact(STANDING)[hands]]
    return chances, won * hand.first_stake / rules.scale


def _why(rules: TwentyOneRules, bank: Bank, hands: list[Shown], beaten: float, move: int) -> str:
    risk = busting(rules, values_in(bank.held), values_in(bank.seen))
    share = f"{beaten:.0%}" if beaten >= 0.005 else "none"
    share += f" of the hands that {'he' if len(hands) == 1 else 'they'} would play in that way"
    if move == STICK:
        return f"you already beat {share}" + (f", and {risk}" if not bank.soft else "")
    if all(hand.trick for hand in hands):
        return "only a trick of your own can beat a trick"
    link = "and" if sum(values_in(bank.held)) <= 11 else "so twist, though"
    return f"you beat {'only ' * (0.005 <= beaten < 0.5)}{share}, {link} {risk}"


def of_the_bank(scenario: Scenario, bank: Bank) -> Ranking | None:
    """Nothing, if a hand has drawn as these punters never do unless they split."""
    rules = scenario.rules.for_one_round()
    bank = bank._replace(seen=0) if scenario.rules.carries_cards_over else bank
    punter, holdings = punter_of(rules, scenario.against), holdings_of(rules)
    hands = [shown_hand(bank.all_hands, index) for index in range(bank.hands)]
    try:
        behind = [_behind(rules, punter, hand, max(bank.shown - 1, 0)) for hand in hands]
    except LookupError:
        return None
    here, standings = int(np.flatnonzero(holdings.handfuls.bags == bank.held)[0]), holdings.standings
    pays, if_bust, beaten = np.zeros(len(standings)), 0.0, 0.0
    for chances, won in behind:
        often = chances.sum(axis=0).clip(min=1e-300)
        pays += (chances * (won[:, standings] - won[:, BUST, None])).sum(axis=0) / often
        if_bust += chances[:, here] @ won[:, BUST] / often[here]
        beaten += chances[:, here] @ (won[:, standings[here]] < 0) / often[here] / len(hands)
    twisting, _ = bankers_values(holdings, pays * often)  # his draws go by what one of the hands may hold
    worth = {STICK: -if_bust - pays[here], TWIST: -if_bust - twisting[here] / often[here]}
    best, other = sorted(worth, key=worth.__getitem__, reverse=True)
    loss = Estimate(
        worth[best] - worth[other], margin=LEEWAY * sum(each.first_stake * each.stake for each in hands)
    )
    name, why = rules.WORDS.move, _why(rules, bank, hands, float(beaten), best)
    moves = [
        Valued(best, name(best), Estimate(worth[best]), Estimate(0)),
        Valued(other, name(other), Estimate(worth[other]), loss, reason=why),
    ]
    how = f"Calculated as if from a fresh shuffle, against punters who play {scenario.against.text}."
    return Ranking(moves, how + " Each hand is taken as if it were the only one." * (len(hands) > 1))
