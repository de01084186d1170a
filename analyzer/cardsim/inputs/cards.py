"""Cards as people type them. Each game then says which of them it can use."""

import re
import unicodedata

_RANKS = {
    "two": "2",
    "three": "3",
    "four": "4",
    "five": "5",
    "six": "6",
    "seven": "7",
    "eight": "8",
    "nine": "9",
    "ten": "t",
    "jack": "j",
    "queen": "q",
    "king": "k",
    "ace": "a",
}
# A phone follows a suit with an unseen selector, which asks for it as an emoji or as text.
_SIGNS = str.maketrans("♧♢♡❤♤", "♣♦♥♥♠", "\ufe0e\ufe0f")
_RANK = "(?:10|[2-9tjqka])"
_SUIT = "[cdhs♣♦♥♠]"
_IN_WORDS = re.compile(rf"\b({'|'.join(_RANKS)}|{_RANK}) (?:of )?(clubs|diamonds|hearts|spades|[♣♦♥♠])")


def in_short(text: str) -> str:
    """Text in small letters, with each card that it spells out as a rank and a suit.

    >>> in_short("Lead the Queen of Spades")
    'lead the qs'
    """
    plain = unicodedata.normalize("NFKC", text).translate(_SIGNS).lower()
    return _IN_WORDS.sub(lambda found: _RANKS.get(found[1], found[1]) + found[2][0], plain)


def _apart(word: str) -> list[str]:
    """Cards that are run together must all have suits, or none may: 'jacks' is not J, A♣ and K♠."""
    for card in _RANK + _SUIT, _RANK:
        if re.fullmatch(f"(?:{card})+", word):
            return re.findall(card, word)
    return [_RANKS.get(word, word)]


def card_words(text: str) -> list[str]:
    """A word for each card in some text, in order. What is no card is kept, for the caller to refuse.

    >>> card_words("AsKh, ten of clubs"), card_words("A7"), card_words("88"), card_words("16")
    (['AS', 'KH', 'TC'], ['A', '7'], ['8', '8'], ['16'])
    """
    words = re.findall(r"[^\s,;/|+&()\[\]–-]+", in_short(text))
    return [card.upper() for word in words if word != "and" for card in _apart(word)]
