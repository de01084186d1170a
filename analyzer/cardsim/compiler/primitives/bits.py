"""Sets held as the bits of a non-negative integer. Each function compiles to an instruction or two."""

from cardsim.compiler.decorators import primitive


@primitive
def count(cards: int) -> int:
    """How many members the set has."""
    return int(cards).bit_count()


@primitive
def lowest(cards: int) -> int:
    """The lowest member, or -1 if there is none."""
    return int(cards & -cards).bit_length() - 1


@primitive
def highest(cards: int) -> int:
    """The highest member, or -1 if there is none."""
    return int(cards).bit_length() - 1


@primitive
def nth(cards: int, index: int) -> int:
    """The member with `index` members below it, or -1 if there is none."""
    for _ in range(index):
        cards &= cards - 1
    return lowest(cards)
