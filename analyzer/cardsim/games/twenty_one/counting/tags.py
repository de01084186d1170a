"""Tags as people type them: ten numbers from ace to ten, or each beside its cards."""

import math
import re
from functools import lru_cache

import numpy as np

from cardsim.errors import CardsimError
from cardsim.games.twenty_one.round.bags import HI_LO
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.inputs.values import spell

Tags = tuple[float, ...]  # ace to ten
_CARDS = "A", *map(str, range(2, 11))
# In the order that a range such as 10-A runs in.
_PLACES = {str(value): value for value in range(2, 11)} | dict.fromkeys(("t", "x", "j", "q", "k", "ten"), 10)
_PLACES |= dict.fromkeys(("a", "ace", "1", "11"), 11)
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"
_LABELLED = re.compile(rf"([^=:]+)[=:]\s*({_NUMBER})(?![^\s,;/])")
_BETWEEN = r"[\s,;/]+"
_LARGEST_TAG = 20
_GOOD_FIT = 0.7  # a correlation with the effects of removal
_CLEARLY_BETTER = 0.1  # a difference between two of those


def _tidy(text: str) -> str:
    return re.sub("[−–]", "-", text.lower()).strip(" ,;/[]()")


def is_labelled(text: str) -> bool:
    """Whether tags are given beside their cards."""
    return bool(re.search("[=:]", text))


def _values(label: str, text: str) -> list[int]:
    """The values of cards such as 5, aces, 2-6 or 10-A, with 1 for an ace."""
    ends = [_PLACES.get(each.removesuffix("s")) for each in label.split("-")]
    if len(ends) > 2 or not (ends[0] and ends[-1]):
        raise CardsimError(f"system cannot be '{text[:60]}': '{label[:20]}' is not a card, or a run of them.")
    first, last = 1 if ends[0] == 11 and ends[-1] < 10 else ends[0], ends[-1]
    if first > last:
        raise CardsimError(
            f"system cannot be '{text[:60]}': write '{label}' from its lowest card, as in 10-A."
        )
    return [1 if value == 11 else value for value in range(first, last + 1)]


def _by_label(text: str) -> Tags:
    tags: dict[int, float] = {}
    if _LABELLED.sub("", _tidy(text)):
        raise CardsimError(f"system cannot be '{text[:60]}': label tags as in 2-6:1/10-A:-1.")
    for labels, tag in _LABELLED.findall(_tidy(text)):
        for label in re.split(_BETWEEN, re.sub(r"\s*-\s*", "-", labels).strip(" ,;/")):
            for value in _values(label, text):
                if tags.setdefault(value, float(tag)) != float(tag):
                    raise CardsimError(
                        f"system cannot be '{text[:60]}': it gives {_CARDS[value - 1]} two tags."
                    )
    return tuple(tags.get(value, 0.0) for value in range(1, 11))


def read_tags(text: str) -> Tags | None:
    """The tags in some text, or None if it is a name. A card that no label names counts 0."""
    if is_labelled(text):
        tags = _by_label(text)
    else:
        try:
            tags = tuple(map(float, re.split(_BETWEEN, _tidy(text))))
        except ValueError:
            return None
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


def with_labels(tags: Tags) -> str:
    """As they may be typed, whatever they are."""
    return "/".join(f"{card}:{spell(tag)}" for card, tag in zip(_CARDS, tags, strict=True) if tag)


@lru_cache(maxsize=64)
def looks_typed_from_two(rules: TwentyOneRules, tags: Tags) -> bool:
    """Whether tags make a good count with the last one as the ace's, and a clearly worse one as they stand.

    That is by the effects of removal, or by Hi-Lo, since blackjack's counts are tried on every game.
    """
    from cardsim.games.twenty_one.counting.effects import correlation, effects_of_removal

    def fits_better(effects: Tags) -> bool:
        as_typed, ace_first = (
            correlation(rules, each, np.array(effects)) for each in (tags, (tags[-1], *tags[:-1]))
        )
        return ace_first > max(_GOOD_FIT, as_typed + _CLEARLY_BETTER)

    if tags == HI_LO or len(set(tags)) == 1 or not rules.carries_cards_over:
        return False
    return fits_better(HI_LO) or fits_better(tuple(effects_of_removal(rules)))


def check_order(rules: TwentyOneRules, name: str, tags: Tags) -> None:
    """Refuse the tags of this parameter if they were typed from 2 to ace."""
    if looks_typed_from_two(rules, tags):
        raise CardsimError(
            f"Tags run from ace to ten, and these look typed from 2 to ace: read so, with {tags[0]:+g} for an"
            f" ace, they run against the effects of removal. Write {name}={spell((tags[-1], *tags[:-1]))}"
            f" instead. If you do mean them, label them, as in count:system={with_labels(tags)}."
        )
