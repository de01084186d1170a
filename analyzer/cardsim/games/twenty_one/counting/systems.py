"""Counting systems: their tags, and the counter that a strategy's parameters ask for."""

import re
from functools import lru_cache

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.errors import unknown
from cardsim.games.twenty_one.counting.tags import (
    Tags,
    check_order,
    is_labelled,
    looks_typed_from_two,
    read_tags,
    with_labels,
)
from cardsim.games.twenty_one.decisions import playing, staking
from cardsim.games.twenty_one.round.bags import HI_LO, imbalance
from cardsim.games.twenty_one.round.counts import ESTIMATES, ROUNDINGS
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.inputs.values import dashed, spell
from cardsim.model.player import Player

SYSTEMS: dict[str, Tags] = {
    "hi-lo": HI_LO,
    "ko": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
    "hi-opt-2": (0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "omega-2": (0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "zen": (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
    "halves": (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
}
BEST = {"best": 2, "best-1": 1, "best-3": 3}  # the systems that are found for the rules, by their largest tag
_OTHER_NAMES = {"highlow": "hi-lo", "knockout": "ko", "wonghalves": "halves", "wongshalves": "halves"}


def known_system(text: str) -> str | None:
    """The system that a name such as 'Omega II' or 'the Zen Count' stands for."""
    words = re.sub(r"^the\b|\b(count|system)$", "", dashed(text))
    letters = re.sub("ii$", "2", re.sub(r"[\W_]", "", words))
    return ({name.replace("-", ""): name for name in (*SYSTEMS, *BEST)} | _OTHER_NAMES).get(letters)


@lru_cache(maxsize=64)
def tags_named(rules: TwentyOneRules, system: str) -> Tags:
    """The tags of a system that is named, found for these rules, or typed out."""
    if (name := known_system(system)) in BEST:
        from cardsim.games.twenty_one.counting.effects import best_tags

        return best_tags(rules, BEST[name])
    if name:
        return tuple(map(float, SYSTEMS[name]))
    if (tags := read_tags(system)) is None:
        raise unknown("system", system[:40], [*SYSTEMS, *BEST])
    if not is_labelled(system):
        check_order(rules, "system", tags)
    return tags


def as_a_parameter(rules: TwentyOneRules, system: str) -> str:
    """A system's name, spelt so that it can follow `count:system=`. What is no system is refused."""
    if name := known_system(system):
        return system if dashed(system) == name else name
    tags = tags_named(rules, system)
    return with_labels(tags) if looks_typed_from_two(rules, tags) else spell(tags)


def counter_for(
    rules: TwentyOneRules, tags: Tags, rounding: str = "floor", estimate: str = "exact"
) -> Floats:
    """Tags that balance neither on this pack nor on a full one go by their running count, as KO does."""
    drift = imbalance(tags, sum(rules.PACK[9:]))
    is_true = not (drift and imbalance(tags))
    sizes = sum(rules.PACK), sum(rules.whole_shoe)
    return np.array(
        [
            *tags,
            drift,
            drift * (1 - rules.packs),
            *sizes,
            is_true,
            ROUNDINGS.index(rounding),
            ESTIMATES[estimate],
        ],
        np.float64,
    )


def tags_of(player: Player, rules: TwentyOneRules) -> Tags:
    """The tags that a player counts with: those of a parameter named `tags`, or `system` with
    `rounding`, or else Hi-Lo's.
    """
    for arguments in staking(player).arguments, playing(player).arguments:
        if isinstance(tags := arguments.get("tags"), tuple) and len(tags) == len(HI_LO):
            check_order(rules, "tags", tags)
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
    estimates = (answer.arguments.get("estimate") for answer in (staking(player), playing(player)))
    estimate = next((each for each in estimates if isinstance(each, str) and each in ESTIMATES), "exact")
    rounding = rounding_of(player)
    return counter_for(rules, tags_of(player, rules), rounding or "floor", estimate if rounding else "exact")
