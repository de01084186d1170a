"""The cards of any pack, as people type them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from cardsim.errors import CardsimError
from cardsim.inputs.cards import card_words
from cardsim.inputs.values import dashed
from cardsim.model.cards import RANK_NAMES, Card, rank_of


class CardReader:
    """`cards` has every copy. If they are playing cards, a rank alone may be typed too."""

    def __init__(self, cards: Iterable[int], name: Callable[[int], str], are_playing_cards: bool) -> None:
        self.copies, self.name, self.is_plain = Counter(map(int, cards)), name, are_playing_cards
        self._named = {dashed(name(card)): card for card in self.copies}

    def meant(self, word: str) -> list[int]:
        """The cards that a word may mean. A rank means each of its suits."""
        if dashed(word) in self._named:
            return [self._named[dashed(word)]]
        with suppress(CardsimError):
            (name,) = card_words(word) if self.is_plain and len(card_words(word)) == 1 else [""]
            if name in (*RANK_NAMES, "T"):
                rank = name.replace("T", "10")
                return sorted(card for card in self.copies if name and RANK_NAMES[rank_of(card) % 15] == rank)
            return self.meant(str(Card(name))) if dashed(str(Card(name))) in self._named else []
        return []

    def read(self, text: str, option: str, taken: Sequence[int] = ()) -> list[tuple[int, list[int]]]:
        """Each card, with any others that its name leaves open. A rank takes its suits in turn."""
        words, used = re.findall(r"[^\s,;]+", text), Counter(taken)
        found: list[tuple[int, list[int]]] = []
        for word in words if all(map(self.meant, words)) or not self.is_plain else card_words(text):
            left = [each for each in self.meant(word) if self.copies[each] > used[each]]
            if not left:
                cause = "is named too often" if self.meant(word) else "is no card of this game"
                raise CardsimError(f"{option}: '{word[:30]}' {cause}.")
            card, *others = sorted(left, key=used.__getitem__)
            found.append((card, others))
            used[card] += 1
        return found
