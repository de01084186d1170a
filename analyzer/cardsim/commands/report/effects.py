"""Against a bank: the effect of removing each card, and what counting could make of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import NormalDist

import numpy as np

from cardsim.commands.report.draft import Draft
from cardsim.model.blocks import Block, Heading, Listing, Text
from cardsim.model.cards import JOKER, RANK_NAMES, SUIT_SIGNS, rank_of, suit_of
from cardsim.model.packs import are_playing_cards

USUAL_DEPTH = 0.75
WORTH_COUNTING = 0.02  # units in 100 deals
_NORMAL = NormalDist()


def _effects_table(draft: Draft, effects: Mapping[int, float]) -> Listing:
    """Playing cards have a line for each rank, and a column for each suit if that makes a difference."""
    rules, title = draft.scenario.rules, "What taking out one card adds to your edge"
    is_plain, name = are_playing_cards(draft.game.pack(rules)), draft.game.card_namer(rules)
    lines = defaultdict[str, dict[int, str]](dict)
    for card, effect in effects.items():
        rank, suit = (
            (RANK_NAMES[rank_of(card)], suit_of(card)) if is_plain and card != JOKER else (name(card), 0)
        )
        lines[rank][suit] = f"{effect:+z.4%}"
    if all(len(set(suits.values())) == 1 for suits in lines.values()):
        return Listing(
            ["Card", "Effect"], [[rank, *set(suits.values())] for rank, suits in lines.items()], title
        )
    rows = [[rank, *(suits.get(suit, "") for suit in range(4))] for rank, suits in lines.items()]
    return Listing(["Card", *SUIT_SIGNS], rows, title)


def _count_worth(effects: list[float], mean: float, dealt: int) -> tuple[float, float]:
    """How often a bet is in your favour, and what betting only then wins, if the effects simply add up.

    `effects` has every copy of every card. This is Griffin's method, in The Theory of Blackjack.
    """
    size, gone = len(effects), np.arange(1, dealt + 1)
    swings = np.sqrt(np.mean(np.square(effects)) * gone * (size - 1) / (size - gone)).clip(1e-12)
    often = np.array([_NORMAL.cdf(mean / swing) for swing in swings])
    wins = mean * often + swings * np.array([_NORMAL.pdf(mean / swing) for swing in swings])
    return float(often.mean()), float(wins.mean())


def removals(draft: Draft) -> Iterator[Block]:
    """The effect of removing each card, and whether a count could use it."""
    found, game, rules = draft.from_a_shuffle, draft.game, draft.scenario.rules
    if not (game.uses("draw", "deal", "hand", "deal_set", "turn_up") and game.packs(rules)):
        return
    yield Heading("The effect of each card")
    if not (found and found.removals):
        yield Text("It cannot be calculated for this game. To try some cards, simulate with --removed.")
        return
    draft.details["effects_of_removal"] = {game.card_namer(rules)(k): v for k, v in found.removals.items()}
    effects = [found.removals[card] for card in game.reader(rules).copies.elements()]
    dealt = min(game.cut(rules) or int(USUAL_DEPTH * len(effects)), len(effects) - 1)
    often, wins = _count_worth(effects, found.mean, max(dealt, 1))
    if found.mean > 0:
        yield Text("This bet is in your favour without any counting.", strong=True)
    elif 100 * wins < WORTH_COUNTING:
        yield Text("A count that gives each card a tag would win next to nothing from this bet.", strong=True)
    elif game.cut(rules):
        yield Text("This bet can be counted.", strong=True)
    else:
        yield Text("This bet could be counted, if its pack lasted from one deal to the next.", strong=True)
    yield Text(
        f"With {dealt:,} of the {len(effects):,} cards dealt between shuffles, the best tags would put it"
        f" in your favour in about {often:.1%} of {draft.scenario.unit}s. Betting 1 only then would win about"
        f" {100 * wins:.2f} units for every 100 that are watched."
    )
    yield _effects_table(draft, found.removals)
    yield Text(
        "The effects are exact, for a fresh pack and the same play. The estimate takes them to add up. A bet"
        " on cards that match or run may gain from a lopsided pack in ways that no single card shows.",
        aside=True,
    )
