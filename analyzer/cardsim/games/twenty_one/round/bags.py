"""A bag of cards is one integer that counts the cards of each value, from 1 for an ace to 10.

Each value has six bits, and the ten-cards have all those above, so bags add and subtract as numbers.
"""

HI_LO = (-1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, -1.0)  # the tag of each value, ace first


def bag_of(value: int) -> int:
    """The bag that holds one card of this value."""
    return 1 << 6 * (value - 1)


def how_many(cards: int, value: int) -> int:
    """How many of the cards in `held` or `seen` have this value: 1 for aces, 10 for all the ten-cards."""
    return cards >> 6 * (value - 1) & (511 if value == 10 else 63)


def imbalance(tags: tuple[float, ...], tens: int = 16) -> float:
    """What a whole pack adds up to: 0 for a balanced count."""
    total = (tens - 4) * tags[9]
    for value in range(10):
        total += 4 * tags[value]
    return total if abs(total) > 1e-9 else 0.0


def true_count(seen: int, packs: int, tags: tuple[float, ...], tens: int = 16) -> float:
    """The tags of the cards seen, added up, for each pack not yet seen. Tags run from ace to ten.

    Unbalanced tags drift as the cards are dealt. That is taken off first, so 0 is always an average shoe.
    `tens` is how many ten-cards a pack has: 12 in Spanish 21.
    """
    running, shown = 0.0, 0
    for value in range(1, 11):
        running += tags[value - 1] * how_many(seen, value)
        shown += how_many(seen, value)
    pack = 36 + tens
    unseen = pack * packs - shown
    return (pack * running - imbalance(tags, tens) * shown) / unseen if unseen > 0 else 0.0


def values_in(bag: int) -> list[int]:
    """Its cards, lowest first."""
    return [value for value in range(1, 11) for _ in range(how_many(bag, value))]
