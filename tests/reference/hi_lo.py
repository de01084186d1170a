"""What a blackjack move gains at each Hi-Lo true count, summed over every shoe that has that count.

Hi-Lo tells apart only three groups of cards. Once it is known how many of each group are unseen, the chance
of drawing some cards is that of drawing their groups, times that of their ranks within the groups. So a
move's worth is a polynomial, kept here as {how many cards are drawn from each group: coefficient}.

The dealer peeks, and stands on a soft 17. After the move in question the player only hits and stands.
"""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import comb, perm

LOW, MIDDLE, HIGH = range(3)
GROUP = {1: HIGH, 10: HIGH, 7: MIDDLE, 8: MIDDLE, 9: MIDDLE} | dict.fromkeys(range(2, 7), LOW)
CARDS_IN_A_ROUND = 5.4
NONE_DRAWN = (0, 0, 0)


def total(cards):
    return sum(cards) + 10 * is_soft(cards)


def is_soft(cards):
    return 1 in cards and sum(cards) <= 11


def plus(cards, card):
    return tuple(sorted((*cards, card)))


def hits(cards, up):
    if is_soft(cards):
        return total(cards) < (19 if up in (9, 10) else 18)
    return total(cards) < (12 if up in (4, 5, 6) else 13 if up in (2, 3) else 17)


class Shoe:
    def __init__(self, decks, cut):
        self.copies = {card: decks * (16 if card == 10 else 4) for card in range(1, 11)}
        self.size, self.cut = 52 * decks, cut
        self.stand = cache(self.stand)
        self.dealer = cache(self.dealer)

    def left(self, gone):
        """By group."""
        left = [0, 0, 0]
        for card, copies in self.copies.items():
            left[GROUP[card]] += copies - gone.count(card)
        return left

    def after_a_card(self, gone, worth):
        """The worth of drawing a card, from `worth(card)`."""
        found, left = Counter(), self.left(gone)
        for card, copies in self.copies.items():
            if copies > gone.count(card):
                group = GROUP[card]
                within = (copies - gone.count(card)) / left[group]
                for drawn, amount in worth(card).items():
                    found[(*drawn[:group], drawn[group] + 1, *drawn[group + 1 :])] += within * amount
        return found

    def dealer(self, own, gone, against):
        if len(own) == 2 and total(own) == 21:
            return {}  # he has peeked, so this is no round in which a move is made
        if total(own) >= 17:
            return {NONE_DRAWN: 1 if total(own) > 21 else np.sign(against - total(own))}
        return self.after_a_card(gone, lambda card: self.dealer(plus(own, card), plus(gone, card), against))

    def lose(self, up, gone, amount):
        return self.after_a_card(gone, lambda hole: {} if total((up, hole)) == 21 else {NONE_DRAWN: -amount})

    def stand(self, cards, up, gone):
        return self.lose(up, gone, 1) if total(cards) > 21 else self.dealer((up,), gone, total(cards))

    def hit(self, cards, up, gone):
        def onward(card):
            hand = plus(cards, card)
            return (self.hit if hits(hand, up) else self.stand)(hand, up, plus(gone, card))

        return self.after_a_card(gone, onward)

    def double(self, cards, up, gone):
        once = self.after_a_card(gone, lambda card: self.stand(plus(cards, card), up, plus(gone, card)))
        return {drawn: 2 * amount for drawn, amount in once.items()}

    def split(self, cards, up, gone):
        """Once only. Each hand is worth the same."""
        return {drawn: 2 * amount for drawn, amount in self.hit(cards[:1], up, gone).items()}

    def insure(self, cards, up, gone):
        return self.after_a_card(gone, lambda hole: {NONE_DRAWN: 1 if hole == 10 else -0.5})

    def decline(self, cards, up, gone):
        return {}

    def ways(self, up, most_cards):
        """Each hand that hitting reaches, with the number of orders in which it may come."""
        pairs = combinations_with_replacement(range(1, 11), 2)
        layer = Counter({cards: len(set(cards)) for cards in pairs})
        for _ in range(most_cards - 1):
            yield from layer.items()
            longer = Counter()
            for cards, orders in layer.items():
                if hits(cards, up) and cards not in ((1, 1), (8, 8)):
                    longer.update({plus(cards, card): orders for card in range(1, 11)})
            layer = longer

    def gains(self, move, other, up, is_the_hand, most_cards=2):
        """By floored true count: how often the choice comes, and what `move` gains over `other` in all."""
        often, gained = Counter(), Counter()
        for cards, orders in self.ways(up, most_cards):
            gone = plus(cards, up)
            chance = orders * np.prod([perm(n, gone.count(c)) for c, n in self.copies.items()])
            if not chance or not is_the_hand(cards):
                continue
            left = self.left(gone)
            unseen = np.indices([each + 1 for each in left]).reshape(3, -1)
            earlier = sum(left) - unseen.sum(axis=0)
            # A round begins at the top of the shoe, and then about once in every so many cards.
            begins = np.where(earlier == 0, 1, ((earlier >= 4) & (earlier < self.cut)) / CARDS_IN_A_ROUND)
            unseen, earlier, begins = unseen[:, begins > 0], earlier[begins > 0], begins[begins > 0]
            weight = begins * comb(np.c_[left], unseen).prod(axis=0) / comb(sum(left), earlier)
            weight *= chance / perm(self.size, len(gone))
            difference = Counter(getattr(self, move)(cards, up, gone))
            difference.subtract(getattr(self, other)(cards, up, gone))
            gain = sum(
                amount
                * perm(unseen, np.c_[list(drawn)]).prod(axis=0)
                / perm(unseen.sum(0), sum(drawn)).clip(1)
                for drawn, amount in difference.items()
            )
            counts = 52 * (unseen[HIGH] - unseen[LOW]) // unseen.sum(axis=0)
            for count in np.unique(counts).tolist():
                often[count] += weight[counts == count].sum()
                gained[count] += (weight * gain)[counts == count].sum()
        return often, gained
