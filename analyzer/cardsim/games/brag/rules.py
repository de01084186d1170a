"""Brag's keys and presets."""

from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from cardsim.compiler.primitives.bits import count
from cardsim.errors import CardsimError
from cardsim.games.brag.hands import BRAGGER_CLASSES, MODERN_CLASSES, HandClass, Ranking, ranking
from cardsim.model.cards import RANK_NAMES, holds, parse_cards, rank_of, suit_of
from cardsim.model.rules import Rules, key

USUAL_BRAGGERS = "AD JC 9D"
MOST_BRAGGERS = 4

PRESETS: dict[str, dict[str, Any]] = {"braggers": {}, "modern": {"ranking": "modern", "see-cost": "double"}}
PRESETS["pub"] = PRESETS["modern"] | {"ante": 1, "blind": True, "see-with": "two", "tied-see": "asker-loses"}
PRESETS["teen-patti"] = PRESETS["pub"] | {"best-prial": "ace"}


class BragRules(Rules):
    """The rules in force. A strategy's `prepare` and `check` receive them."""

    players: int = key(4, "2–8", "How many play.", ge=2, le=8)
    ranking: Literal["braggers", "modern"] = key(
        "braggers", "braggers, modern", "Pairs and threes with wild cards, or runs and flushes with none."
    )
    braggers: str = key(
        USUAL_BRAGGERS, "up to four cards, or none", "The wild cards. The modern ranking does not use them."
    )
    ante: int = key(0, "0–100", "What everybody puts in the pool before the deal.", ge=0, le=100)
    max_stake: int = key(5, "1–100", "The highest stake that a raise may name.", ge=1, le=100)
    see_cost: Literal["plus-one", "double"] = key(
        "plus-one", "plus-one, double", "What it costs to see: the stake and one more, or twice the stake."
    )
    circuits: int = key(
        4, "1–20", "How often the betting goes round before the hands are shown.", ge=1, le=20
    )
    opening_stake: int = key(
        1, "1 to max-stake", "What the dealer puts down, which is the first stake.", ge=1, le=100
    )
    blind: bool = key(False, "yes, no", "Everybody starts without looking. One who has looked pays double.")
    see_with: Literal["any", "two"] = key("any", "any, two", "How many may be in when somebody sees.")
    tied_see: Literal["share", "asker-loses"] = key(
        "share", "share, asker-loses", "What happens when the one who sees has an equal hand."
    )
    best_prial: Literal["three", "ace"] = key(
        "three", "three, ace", "The best prial of the modern ranking. With ace, they go by rank."
    )

    @field_validator("braggers", mode="before")
    @classmethod
    def _in_one_spelling(cls, value: Any) -> str:
        text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        cards = 0 if text == "none" else parse_cards(text)
        if count(cards) > MOST_BRAGGERS:
            raise CardsimError(f"it takes up to four cards, and these are {count(cards)}.")
        held = (card for card in reversed(range(63)) if holds(cards, card))
        return " ".join(RANK_NAMES[rank_of(card)] + "CDHS"[suit_of(card)] for card in held) or "none"

    @model_validator(mode="after")
    def _no_wild_cards_today(self) -> Self:
        if self.ranking == "modern" and self.braggers not in (USUAL_BRAGGERS, "none"):
            raise ValueError(
                f"The modern ranking has no wild cards, so braggers cannot be {self.braggers}."
                " Use ranking=braggers."
            )
        if self.opening_stake > self.max_stake:
            raise ValueError(f"opening-stake cannot be {self.opening_stake}: max-stake is {self.max_stake}.")
        return self

    @property
    def classes(self) -> tuple[HandClass, ...]:
        """The classes of this ranking, from worst to best."""
        return MODERN_CLASSES if self.ranking == "modern" else BRAGGER_CLASSES


def wild_cards(rules: BragRules) -> int:
    """The set of cards that are wild."""
    return 0 if rules.ranking == "modern" or rules.braggers == "none" else parse_cards(rules.braggers)


def ranking_of(rules: BragRules) -> Ranking:
    """Every hand, ranked as these rules rank it."""
    return ranking(rules.ranking == "modern", wild_cards(rules), rules.best_prial == "three")
