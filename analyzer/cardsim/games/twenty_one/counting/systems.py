"""Counting systems: their tags, and the counter that a strategy's parameters ask for."""

import math
from functools import lru_cache

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.errors import CardsimError, unknown
from cardsim.games.twenty_one.decisions import playing, staking
from cardsim.games.twenty_one.round.bags import HI_LO, imbalance
from cardsim.games.twenty_one.round.counts import ROUNDINGS
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.inputs.values import dashed
from cardsim.model.player import Player

Tags = tuple[float, ...]  # ace to ten
SYSTEMS: dict[str, Tags] = {
    "hi-lo": HI_LO,
    "ko": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
    "hi-opt-2": (0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "omega-2": (0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "zen": (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
    "halves": (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
}
BEST = {"best": 2, "best-1": 1, "best-3": 3}  # the systems that are found for the rules, by their largest tag
_LARGEST_TAG = 20


def _typed_tags(text: str) -> Tags:
    try:
        tags = tuple(float(each) for each in text.replace("−", "-").replace("/", " ").split())
    except ValueError:
        raise unknown("system", text[:40], [*SYSTEMS, *BEST]) from None
    if (
        len(tags) != 10
        or len(set(tags)) == 1
        or not all(math.isfinite(each) and abs(each) <= _LARGEST_TAG for each in tags)
    ):
        raise CardsimError(
            f"system cannot be '{text[:60]}': tags are ten numbers from -{_LARGEST_TAG} to {_LARGEST_TAG},"
            " not all alike, from ace to ten and joined by /."
        )
    return tags


@lru_cache(maxsize=64)
def tags_named(rules: TwentyOneRules, system: str) -> Tags:
    """The tags of a system that is named, found for these rules, or typed out."""
    if dashed(system) in BEST:
        from cardsim.games.twenty_one.counting.effects import best_tags

        return best_tags(rules, BEST[dashed(system)])
    return tuple(map(float, SYSTEMS.get(dashed(system)) or _typed_tags(system)))


def counter_for(rules: TwentyOneRules, tags: Tags, rounding: str = "floor") -> Floats:
    """Tags that balance neither on this pack nor on a full one go by their running count, as KO does."""
    drift = imbalance(tags, sum(rules.PACK[9:]))
    is_true = not (drift and imbalance(tags))
    sizes = sum(rules.PACK), sum(rules.whole_shoe)
    return np.array(
        [*tags, drift, drift * (1 - rules.packs), *sizes, is_true, ROUNDINGS.index(rounding)], np.float64
    )


def tags_of(player: Player, rules: TwentyOneRules) -> Tags:
    """The tags that a player counts with: those of a parameter named `tags`, or `system` with
    `rounding`, or else Hi-Lo's.
    """
    for arguments in staking(player).arguments, playing(player).arguments:
        if isinstance(tags := arguments.get("tags"), tuple) and len(tags) == len(HI_LO):
            return tuple(map(float, tags))
        if isinstance(system := arguments.get("system"), str) and "rounding" in arguments:
            return tags_named(rules, system)
    return HI_LO


def rounding_of(player: Player) -> str | None:
    """What a player's parameter named `rounding` says, if he has one."""
    roundings = (answer.arguments.get("rounding") for answer in (staking(player), playing(player)))
    return next((each for each in roundings if each in ROUNDINGS), None)


def counter_of(player: Player, rules: TwentyOneRules) -> Floats:
    """What gives a player's views their `true_count`."""
    return counter_for(rules, tags_of(player, rules), rounding_of(player) or "floor")
