"""Sets held as the bits of a non-negative integer. Each function compiles to an instruction or two."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, ClassVar, Self

from cardsim.compiler.decorators import primitive_in

primitive = primitive_in("cardsim.compiler.sets")
EVERY_BIT = (1 << 63) - 1
EACH_BYTE = 0x0101010101010101
_WORD = (1 << 64) - 1  # a negative number, such as `~cards`, has as many members as compiled code gives it


class Member(int):
    """An integer that has a name, and is equal to it. Compiled code may use a subclass's properties."""

    @staticmethod
    def named(text: str) -> int:
        """The set of the members that have this name. It must compile, and raise for a wrong name."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return int(self) >= 0 and self.named(other) >> self & 1 == 1
        return int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other if isinstance(other, str) else int.__ne__(self, other)

    __hash__ = int.__hash__


class Bits(int):
    """An integer that is also the set of its bits, lowest first. `&`, `|`, `^`, `~` and `-` give another.

    `-` and `<=` mean what they do for Python's sets, unless one side is a number that is no set, like 1.
    """

    member: ClassVar[type[Member]]
    unused: ClassVar[int] = 0  # the bits that stand for no member

    def __len__(self) -> int:
        return (int(self) & EVERY_BIT).bit_count()

    def __iter__(self) -> Iterator[Any]:
        left = int(self) & EVERY_BIT
        while left:
            yield self.member((left & -left).bit_length() - 1)
            left &= left - 1

    def __contains__(self, member: int | str) -> bool:
        if isinstance(member, str):
            return int(self) & self.member.named(member) != 0
        return bool(0 <= member < 63 and self >> int(member) & 1)

    def _like(self, result: Any) -> Self:
        return int.__new__(type(self), result) if isinstance(result, Integral) else result

    def __and__(self, other: int) -> Self:
        return self._like(int(self) & other)

    def __or__(self, other: int) -> Self:
        return self._like(int(self) | other)

    def __xor__(self, other: int) -> Self:
        return self._like(int(self) ^ other)

    def __invert__(self) -> Self:
        return self._like(~int(self))

    def _is_set(self, other: object) -> bool:
        if isinstance(other, Bits | Member):
            return isinstance(other, Bits)
        return isinstance(other, Integral) and not int(other) & self.unused

    def __sub__(self, other: int) -> Self:
        if isinstance(other, Member):
            return self & ~(1 << other) if 0 <= other < 63 else self
        return self & ~other if self._is_set(other) else self._like(int(self) - other)

    def __rsub__(self, other: int) -> Self:
        return ~self & other if self._is_set(other) else self._like(other - int(self))

    def __le__(self, other: int) -> bool:
        return self & other == self if self._is_set(other) else int(self) <= other

    def __lt__(self, other: int) -> bool:
        return self <= other and self != other

    def __ge__(self, other: int) -> bool:
        return self & other == other if self._is_set(other) else int(self) >= other

    def __gt__(self, other: int) -> bool:
        return self >= other and self != other

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__


def _member_of(cards: int, place: int) -> int:
    return cards.member(place) if isinstance(cards, Bits) else place


@primitive
def count(cards: int) -> int:
    """How many members the set has."""
    return (int(cards) & _WORD).bit_count()


@primitive
def lowest(cards: int) -> int:
    """The lowest member, or -1 if there is none."""
    return _member_of(cards, (int(cards) & -int(cards)).bit_length() - 1)


@primitive
def highest(cards: int) -> int:
    """The highest member, or -1 if there is none."""
    return _member_of(cards, (int(cards) & _WORD).bit_length() - 1)


@primitive
def nth(cards: int, index: int) -> int:
    """The member with `index` members below it, or -1 if there is none."""
    left = int(cards) & _WORD if 0 <= index < 64 else 0
    for _ in range(index if left else 0):
        left &= left - 1
    return _member_of(cards, (left & -left).bit_length() - 1)


@primitive
def running_counts(cards: int) -> int:
    """In each byte, how many members are in that byte of the set and those below it."""
    return sum(count(int(cards) & (256 << start) - 1) << start for start in range(0, 64, 8))


def counts_without(counts: int, member: int) -> int:
    """Running counts, once a member has gone."""
    return counts - (EACH_BYTE & -1 << (member & 56))


@primitive
def only_nth(cards: int, index: int, counts: int) -> int:
    """The set of just the `nth` member, which must be there. Some processors need the `running_counts`."""
    return 1 << int(nth(cards, index))
