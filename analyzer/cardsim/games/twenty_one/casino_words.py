"""From Pontoon's words, which the shared round and solver use, to a casino's."""

import re

_PHRASES = {
    r"buys (an? \w+) for (\d+)": r"doubles for \2 and draws \1",
    r"first stakes": "bets",
    r"first stake\b": "bet",
    r"first staked": "bet",
    r"buy or split \(or S, H, D, P\)": "double, split or surrender (or S, H, D, P, R)",
    r"twist \(hit\)": "hit",
    r"stick \(stand\)": "stand",
    r"stands off": "pushes",
    r"\btrick\b": "Charlie",
}
_WORDS = {
    "punter": "player",
    "banker": "dealer",
    "pontoon": "blackjack",
    "stick": "stand",
    "twist": "hit",
    "buy": "double",
    "stake": "bet",
    "pack": "deck",
}
_WORD = re.compile(rf"\b({'|'.join(_WORDS)})(?=s?\b)", re.I)


def _word(match: re.Match[str]) -> str:
    word = _WORDS[match[0].lower()]
    return word.capitalize() if match[0][0].isupper() else word


def _translated(text: str) -> str:
    for pattern, phrase in _PHRASES.items():
        text = re.sub(pattern, phrase, text)
    return _WORD.sub(_word, text)


def in_casino_words(text: str, *kept: str) -> str:
    """What is `kept`, and whatever is in quotes, stays as it is."""
    untouched = "|".join([*map(re.escape, filter(None, kept)), r"(?<!\w)'[^']*'"])
    parts = re.split(f"({untouched})", text)
    return "".join(part if place % 2 else _translated(part) for place, part in enumerate(parts))
