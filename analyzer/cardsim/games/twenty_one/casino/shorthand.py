"""A casino table as analysts write it, such as '6D H17 DAS LS' or '6 decks, no surrender, 4.5/6'."""

import re
from collections.abc import Iterator
from typing import Any

from cardsim.errors import CardsimError
from cardsim.model.penetration import NUMBER

Setting = tuple[str, Any]

# The word that is written for each setting, and a pattern for its other spellings.
SHORTHAND: dict[str, tuple[Setting, str]] = {
    "S17": (("h17", False), "S 17|(DEALER )?STANDS? (ON )?(SOFT|ALL) 17S?"),
    "H17": (("h17", True), "H 17|(DEALER )?HITS? (ON )?SOFT 17S?"),
    "DAS": (("das", True), "DOUBLE AFTER SPLIT(S|TING)?"),
    "NDAS": (("das", False), "NO (DAS|DOUBLE AFTER SPLIT(S|TING)?)"),
    "DA2": (("double", "any"), "DOA|DOUBLE (ON )?ANY( FIRST)?( (2|TWO)( CARDS)?)?"),
    "D9": (("double", "9-11"), "D(OUBLE (ON )?)?9 (TO )?11( ONLY)?"),
    "D10": (("double", "10-11"), "D(OUBLE (ON )?)?10 (TO |OR )?11( ONLY)?"),
    "ND": (("double", "none"), "NO DOUBL(ES?|ING)"),
    "NS": (("surrender", "none"), "NSR|(N|NO )(LS|LSR|SURR?|(LATE )?SURRENDER)"),
    "LS": (("surrender", "late"), "LSR|(LATE )?SUR(R|RENDER)?"),
    "ES": (("surrender", "early"), "ESR|EARLY SURRENDER"),
    "ES10": (("surrender", "early-ten"), "ES 10|EARLY SURRENDER (VS?|AGAINST) (10|TENS?)"),
    "RSA": (("resplit-aces", True), "RE SPLIT(TING)? ACES"),
    "NRSA": (("resplit-aces", False), "NO (RSA|RE SPLIT(TING)? ACES)"),
    "HSA": (("hit-split-aces", True), "HIT SPLIT ACES"),
    "NHSA": (("hit-split-aces", False), "NO (HSA|HIT(TING)? SPLIT ACES)"),
    "PEEK": (("hole-card", "peek"), "(DEALER )?PEEKS?"),
    "ENHC": (("hole-card", "none"), "NHC|NO PEEK|(EUROPEAN )?NO HOLE CARD"),
    "OBO": (("hole-card", "original-bets"), "ORIGINAL BETS? ONLY"),
    "OBBO": (("hole-card", "obbo"), "ORIGINAL (AND|&) BUSTED BETS? ONLY"),
    "BB+1": (("hole-card", "bb+1"), r"BB \+ 1|BUSTED BETS (PLUS|\+) (1|ONE)"),
    # With a hyphen, `single-deck` and `double-deck` are presets.
    "SD": (("decks", 1), r"SINGLE\sDECK|ONE DECK"),
    "DD": (("decks", 2), r"DOUBLE\sDECK|TWO DECKS?"),
}
_SPELT_OUT = {
    "FOUR DECKS?": ("decks", 4),
    "SIX DECKS?": ("decks", 6),
    "EIGHT DECKS?": ("decks", 8),
    "∞D|INFINITE DECKS?": ("decks", "infinite"),
    "NO INSURANCE": ("insurance", False),
}
_DEALT = "(?:PEN(?:ETRATION)?|DEALT)"
_WITH_A_VALUE = {
    r"(\d{1,2}) D(?:ECKS?)?": "decks",
    r"SP(\d)": "max-hands",
    r"(?:RE )?SPLIT (?:UP )?TO (\d)(?: HANDS)?": "max-hands",
    r"(\d)(?:CC| CARD CHARLIE)": "charlie",
    r"(?:(?:BJ|BLACKJACK) (?:PAYS )?)?(\d{1,4} (?::|TO) \d{1,4}|3/2|6/5|7/5|2/1)": "blackjack-pays",
    rf"(?:{_DEALT} )?((?:{NUMBER})(?: %|/\d))(?: {_DEALT})?": "penetration",
}
_GAP = r"[\s,;/|·]"
_LARGEST_PLAIN_FRACTION = 4  # 3/4 is a share of any shoe, where 5/6 counts the decks of one


def _matches(pattern: str, text: str) -> re.Match[str] | None:
    """A space in a pattern may be typed as a space, as a hyphen, or not at all."""
    return re.match("(?:" + pattern.replace(" ", r"[\s-]?") + rf")(?: ALLOWED)?(?={_GAP}|$)", text)


def _readings(text: str) -> Iterator[tuple[int, Setting]]:
    """Each setting that the text may begin with, after how many characters it takes."""
    phrases = {
        f"{re.escape(word)}|{others}": setting for word, (setting, others) in SHORTHAND.items()
    } | _SPELT_OUT
    for pattern, setting in phrases.items():
        if match := _matches(pattern, text):
            yield match.end(), setting
    for pattern, key in _WITH_A_VALUE.items():
        if match := _matches(pattern, text):
            yield match.end(), (key, re.sub(r"[\s-]", "", match[1]).replace("TO", ":"))


def _settings(text: str) -> tuple[list[Setting], list[str]]:
    """The settings in some text, and the words that are none. The longest reading wins."""
    rest, found, unknown = " ".join(text.upper().replace("–", "-").split()), [], []
    while rest := re.sub(f"^{_GAP}+", "", rest):
        if reading := max(_readings(rest), key=lambda each: each[0], default=None):
            found.append(reading[1])
            rest = rest[reading[0] :]
        else:
            unknown.append(re.split(_GAP, rest)[0])
            rest = rest[len(unknown[-1]) :]
    return found, unknown


def _with_its_decks(settings: dict[str, Any]) -> dict[str, Any]:
    """A penetration of 4.5/6 says that there are six decks."""
    share = str(settings.get("penetration", ""))
    dealt, _, decks = share.partition("/")
    if not decks or (dealt.isdecimal() and int(decks) <= _LARGEST_PLAIN_FRACTION):
        return settings
    if str(settings.setdefault("decks", decks)) != decks:
        raise CardsimError(
            f"{share} is of {decks} decks, and this table has {settings['decks']}. Write the share that is"
            " dealt, such as 75%."
        )
    return settings


def read_shorthand(text: str) -> dict[str, Any] | None:
    """The keys that some text sets, or None if it is not one table in shorthand."""
    if len(text) > 500 or text.lower().endswith(".toml"):
        return None
    found, unknown = _settings(text)
    if found and not unknown and len(dict(found)) == len(found):
        return _with_its_decks(dict(found))
    if "," in text or len(text.split()) < 2 or not found:
        return None
    if unknown:
        known = "6D, " + ", ".join(SHORTHAND) + ", SP4, 5CC, 6:5, 75% and 4.5/6"
        raise CardsimError(f"'{unknown[0][:20]}' is not shorthand that cardsim knows. It knows {known}.")
    raise CardsimError(f"'{text[:80]}' gives one rule twice. To compare tables, part them with commas.")
