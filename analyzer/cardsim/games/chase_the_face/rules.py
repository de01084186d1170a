"""The keys of Chase the Face, its presets, and its rules in words."""

from typing import Any, Literal

from cardsim.model.rules import Rules, key


class ChaseRules(Rules):
    """The rules of Chase the Face."""

    players: int = key(5, "2–20", "How many play.", ge=2, le=20)
    lives: int = key(3, "1–10", "How many lives each player starts with.", ge=1, le=10)
    ties: Literal["suit", "all", "first"] = key(
        "suit",
        "suit, all, first",
        "Who loses when the lowest rank is shared: the lowest suit, everybody who holds it,"
        " or the first of them from the dealer's left.",
    )
    cut_king: Literal["counts", "void", "loses"] = key(
        "counts",
        "counts, void, loses",
        "What a king cut by the dealer does: becomes the dealer's card, leaves the old card in place,"
        " or costs the dealer alone a life.",
    )


PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "cuckoo": {"ties": "all"},
    "le-her": {"players": 2, "lives": 1, "ties": "first", "cut-king": "void"},
}

_TIES = {
    "suit": "Equal ranks go by suit, from ♣ (lowest) through ♦ and ♥ to ♠.",
    "all": "Everybody who holds the lowest rank loses one, unless that would leave nobody in (our ruling).",
    "first": "Of equal ranks, the one nearest the dealer's left loses.",
}
_CUT_KINGS = {
    "counts": "A king that is cut counts like any card.",
    "void": "If that is a king, the dealer is left with the old card.",
    "loses": "If that is a king, the dealer loses a life and nobody else does.",
}


def lives_in_words(lives: int) -> str:
    """Such as '3 lives'."""
    return "1 life" if lives == 1 else f"{lives} lives"


def in_a_line(rules: ChaseRules) -> str:
    """The rules that a heading needs."""
    ties = {"suit": "ties go by suit", "all": "all who tie lose", "first": "the first who ties loses"}
    cut_king = {"void": ["a cut king is void"], "loses": ["a cut king loses"]}.get(rules.cut_king, [])
    return " · ".join([f"{rules.players} players", lives_in_words(rules.lives), ties[rules.ties], *cut_king])


def in_words(rules: ChaseRules) -> list[str]:
    """How the game is played."""
    return [
        f"{rules.players} players start with {lives_in_words(rules.lives)} each. The last one left in wins.",
        "Each round the pack is shuffled and everybody is dealt one card. Aces are low. Kings are shown.",
        "Starting on the dealer's left, each player may keep their card or make the next player swap with"
        " them. Nobody can give up a king, so its holder and the player before have no choice.",
        "The dealer plays last, and may exchange anything but a king for a card cut from the pack. "
        + _CUT_KINGS[rules.cut_king],
        f"The lowest card then loses a life. {_TIES[rules.ties]}",
        "The deal moves to the left, passing over those who are out.",
    ]
