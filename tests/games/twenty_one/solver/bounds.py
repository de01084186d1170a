"""Measure what the solver approximates. Run this file for the tables in docs/games/pontoon-solver.md."""

import numpy as np

import cardsim
from cardsim.games.pontoon import GAME, Action, Hand
from cardsim.games.twenty_one.round.graph import PAIR
from cardsim.games.twenty_one.solver.chances import Problem, work_out
from cardsim.games.twenty_one.solver.hands import Shoe, shoe_of
from cardsim.games.twenty_one.solver.play import Round, best_of, best_values, round_of
from cardsim.games.twenty_one.views import SPLIT

SHOWN = 6  # a second hand has really seen about two cards beside the pair, and a first hand none


def gain_from_other_hands(rules, samples):
    """What a round would gain, and its standard error, if every split hand saw `SHOWN` other cards."""
    moves, full = best_of(Problem(rules)).play.moves, np.array(shoe_of(rules).counts)
    played, rng = round_of(Problem(rules), moves), np.random.default_rng(0)
    tree, by_move = played.chances.tree, played.values().by_move
    gains = []
    for _ in range(samples):
        chances = work_out(rules, Shoe(tuple(full - rng.multivariate_hypergeometric(full, SHOWN)), True))
        gains.append(
            best_values(rules, chances)[1].splits
            - Round(tree, played.again, rules, chances).values(moves).splits
        )
    # The gain may also make a pair worth splitting.
    deals = np.flatnonzero((tree.deals.origin == 0) & (tree.fact(PAIR)[tree.roots] > 0))
    hands, values, shares = tree.roots[deals], tree.deals.first[deals], tree.deals.share[deals, None]
    unsplit = np.where(tree.legal[:SPLIT, hands, None], by_move[:SPLIT, hands], -np.inf).max(axis=0)
    short = np.maximum(unsplit - by_move[SPLIT, hands], 0)
    gains = np.array(gains)[:, values]
    totals = ((gains - short) * (gains.mean(axis=0) > short) * shares).sum(axis=(1, 2))
    return totals.mean(), totals.std(ddof=1) / samples**0.5


def splitter(hand: Hand) -> Action:
    """Splits whatever it may, and so shows an error in split hands at its largest."""
    if hand.can_split:
        return Action.SPLIT
    return Action.STICK if hand.total >= 17 and hand.can_stick else Action.TWIST


def glutton(hand: Hand) -> Action:
    """Takes every card that it may, and so runs the pack dry as often as anybody can."""
    return Action.SPLIT if hand.can_split else Action.TWIST


def errors(strategy, rounds, preset, **keys):
    """The calculation less the simulation."""
    ask = {"strategy": strategy, "rules": preset, "set": keys}
    exact = cardsim.simulate("pontoon", exact=True, **ask).table.iloc[0]
    seen = cardsim.simulate("pontoon", n=rounds, seed=1, seat=keys.get("players", 1), **ask).table.iloc[0]
    chance = max(abs(exact[name] - seen[name]) for name in ("win", "push", "loss"))
    return (
        f"{preset} {keys} {getattr(strategy, '__name__', strategy)}:"
        f" mean {exact['mean'] - seen['mean']:+.4%} ± {1.96 * seen['se']:.4%},"
        f" win, push or loss {chance:.4%} ± {1.96 * seen['win_se']:.4%},"
        f" sd {exact['sd'] / seen['sd'] - 1:+.3%}"
    )


if __name__ == "__main__":
    for preset in ("british", "simple", "casino", "blackjack"):
        for decks in (1, 2, 6, 8):
            gain, error = gain_from_other_hands(GAME.preset(preset).changed({"decks": decks}), 60)
            print(f"{preset}, {decks} packs: gain {gain:.5%} ± {1.96 * error:.5%}")
    for preset in ("british", "casino", "blackjack"):
        print(errors("optimal", 5e8, preset, decks=1))
    for decks in (1, 6):
        print(errors(splitter, 1e8, "british", decks=decks, split="value"))
    for strategy, split in ("optimal", "rank"), (splitter, "value"), (glutton, "value"):
        print(errors(strategy, 5e7, "british", players=7, split=split))
