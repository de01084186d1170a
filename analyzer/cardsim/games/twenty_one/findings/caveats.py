"""What is approximated, and by how much. docs/methods.md says how each bound was measured."""

from dataclasses import replace

from cardsim.games.twenty_one.round.settlement import owes_first_stake
from cardsim.games.twenty_one.round.shoe import may_run_out
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.equilibrium import Equilibrium
from cardsim.games.twenty_one.solver.exact import Value
from cardsim.games.twenty_one.standings import BUST
from cardsim.model.estimate import Estimate
from cardsim.model.scenario import Exact

_MOST_GAIN = {6: 0.00001, 2: 0.00005, 1: 0.0002}  # from seeing other split hands, by the fewest packs


def most_gain(rules: TwentyOneRules) -> float:
    """What best play could add to a round's profit by looking at the punter's other split hands."""
    return next(gain for packs, gain in _MOST_GAIN.items() if rules.packs >= packs)


def _splits_may_owe_nothing(rules: TwentyOneRules) -> bool:
    """Whether a split keeps its first bet if every hand is settled first, which ties the hands together."""
    may_be_settled = rules.hand.trick_cards or not owes_first_stake(rules)[[BUST, 21]].all()
    return rules.stakes_taken == "one first stake" and bool(may_be_settled)


def of_a_value(rules: TwentyOneRules, splits: float, watched: bool = False) -> str:
    """For the figures of any tabulated strategy, which splits in this share of rounds."""
    said, words = [], rules.WORDS
    if may_run_out(rules.packs, sum(rules.shoe), rules.players * rules.most_hands + 1):
        said.append(
            f"The {words.pack} is taken never to run out, which it rarely may with so many {words.player}s;"
            f" the measured error in the edge is under 0.05% of a {words.stake}."
        )
    if splits and watched:
        said.append(
            f"In the {splits:.2%} of rounds that are split, each hand is valued as if this banker faced it"
            " alone, though he has one hand to play against them all. Simulate for a figure without that"
            " error."
        )
    elif splits and rules.packs:
        exactly = "to within 0.001%" if _splits_may_owe_nothing(rules) else "exactly"
        said.append(
            f"The edge allows for splits {exactly}. The chances of winning and losing a round are approximate"
            " (to 0.05%), and so is the standard deviation (to 1 part in 100)."
        )
    return " ".join(said)


def of_best_play(rules: TwentyOneRules) -> str:
    """For the claim that no play is better."""
    said = []
    if rules.in_sittings:
        said.append(
            "This is a round from a fresh shuffle: simulate these rules for the whole shoe."
            if rules.IS_CASINO
            else "This is a punter's round from a fresh shuffle, without shoot bets or turns at the bank:"
            " simulate these rules for the whole game."
        )
    if rules.packs and rules.most_hands > 1:
        said.append(
            "Best play does not look at the cards of your other split hands; at the presets' payouts,"
            f" that would gain under {100 * most_gain(rules):g}% of a {rules.WORDS.stake}."
        )
    if rules.hand.bonuses:
        worse = (
            "which a super bonus makes matter more"
            if "Super bonus" in rules.payouts()
            else "which could gain very little"
        )
        said.append(f"It does not look at suits, {worse}.")
    if rules.packs and rules.players > 1:
        said.append(f"It does not count the cards of other {rules.WORDS.player}s.")
    return " ".join(said)


def of_a_reply(shortfall: float) -> str:
    """For the claim that no banker does better."""
    if shortfall < 1e-9:
        return ""
    return (
        "In a round that is split this banker goes by the pair alone, and of a long hand he remembers"
        f" only a summary. No banker could take more than {max(100 * shortfall, 0.0001):.2g} more in 100"
        " rounds."
    )


def stated(rules: TwentyOneRules, value: Value, first: str = "") -> Exact:
    """A value with its caveats, after any that is to come `first`."""
    if value.sd is None:
        own = "With insurance, only the averages are calculated."
    else:
        own = of_a_value(rules, value.splits, value.splits_are_watched)
    return Exact(value.mean, value.sd, value.figures, value.breakdowns, f"{first} {own}".strip())


def bounded(value: Exact, found: Equilibrium) -> Exact:
    """What best play on both sides was found to make, with the bounds that are all it proves."""
    edge = value.figures["house_edge"]
    first_stake = -value.mean / edge if edge else 1.0
    edges = -found.high / first_stake, -found.low / first_stake
    caveat = (
        "The equilibrium is approximate: exact best replies put its house edge at"
        f" {Estimate(edge, proved=edges).range_text(percent=True)}. Any other figure is for this pair of"
        f" strategies. {value.caveat}"
    )
    return replace(
        value, caveat=caveat.strip(), bounds=(found.low, found.high), figure_bounds={"house_edge": edges}
    )
