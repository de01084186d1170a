"""Pontoon with lists of cards and no tables, written to be read beside the rules.

A card is (rank, copy), with an ace as rank 1. A single round sets five cards aside for the punter at `hero`
and five for the banker, as the kernel does; a sitting deals in table order.
"""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

STICK, TWIST, BUY, BUY_MAX, SPLIT = range(5)
BANKER = "banker"
LARGEST_SHOT = 10_000
HI_LO = {1: -1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 1, 7: 0, 8: 0, 9: 0, 10: -1}


def value(card):
    return min(card[0], 10)


def counted(cards):
    """How many there are of each value, aces first."""
    values = Counter(map(value, cards))
    return tuple(values[each] for each in range(1, 11))


def odds(text):
    return Fraction(str(text).replace(":", "/"))


@dataclass(eq=False)
class Hand:
    cards: list
    face_down: list
    stake: int = 0
    split: bool = False
    prices: list = field(default_factory=list)
    twisted: bool = False
    shot: int = 0
    draws: list = field(default_factory=list)  # as the table sees them: a twisted value, or minus a price
    hardened: int = 0  # an ace among so many of its first cards counts 1

    @property
    def hard(self):
        return sum(map(value, self.cards))

    @property
    def soft(self):
        return self.hard <= 11 and 1 in map(value, self.cards[self.hardened :])

    @property
    def total(self):
        return self.hard + 10 if self.soft else self.hard


@dataclass(eq=False)
class Punter:
    seat: int
    hands: list
    first_stake: int = 1
    plays: bool = True  # if he sits out, a stand-in plays his cards for a unit that is never paid


@dataclass
class SittingOut:
    counters: tuple = ()  # the seats that stake before they look at their card
    charted: object = None  # a `decide` for stand-ins who have their punter's chart

    def stand_in(self, seat, decision, legal, knows):
        """Without a chart he plays as a dealer does, and never insures."""
        if self.charted:
            return self.charted(seat, decision, legal, knows)
        twists = decision == "play" and (dict(knows)["total"] < 17 or STICK not in legal)
        return TWIST if twists else STICK


class Pack:
    def __init__(self, rules, choose, ranks=range(1, 14)):
        self.rules, self.choose = rules, choose
        self.infinite = rules["decks"] == "infinite"
        self.whole = [
            (rank, copy) for rank in ranks for copy in range(4 if self.infinite else 4 * rules["decks"])
        ]
        self.cards, self.removed = list(self.whole), []
        for name in rules["removed"].split() if rules["removed"] != "none" else ():
            rank = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"].index(name) + 1
            left = Counter(each for each, _ in self.cards)
            rank = rank if left[rank] else max(range(10, 14), key=left.__getitem__)
            self.removed.append(next(card for card in self.cards if card[0] == rank))
            self.cards.remove(self.removed[-1])
        self.size = len(self.cards)
        self.results = {}  # by seat: what it has won as a punter in each round
        self.shuffle()

    def shuffle(self):
        self.shuffled = list(self.cards)
        self.in_order, self.used, self.reserved = [], [], {}
        self.seen, self.face_up, self.dealt = list(self.removed), list(self.removed), 0

    def pick(self):
        card = self.choose(self.shuffled)
        if not self.infinite:
            self.shuffled.remove(card)
        return card

    def reserve(self, hero):
        cards = [self.pick() for _ in range(10)]
        self.reserved = {hero: cards[::2], BANKER: cards[1::2]}

    def is_empty(self):
        return not (self.shuffled or self.in_order or self.used or any(self.reserved.values()))

    def draw(self, taker):
        self.dealt += 1
        if self.reserved.get(taker):
            return self.reserved[taker].pop(0)
        if not self.shuffled and not self.in_order:
            for cards in self.reserved.values():
                if cards:
                    return cards.pop(0)
            if self.rules["shuffle"] == "after-pontoon":
                self.in_order = self.used
            else:
                self.shuffled = sorted(self.used)
            self.used, self.seen = [], list(self.face_up)
        return self.pick() if self.shuffled else self.in_order.pop(0)

    def show(self, hand, cards=None):
        for card in list(hand.face_down) if cards is None else cards:
            hand.face_down.remove(card)
            self.seen.append(card)
            self.face_up.append(card)

    def put_under(self, hand):
        self.show(hand)
        for card in hand.cards:
            self.face_up.remove(card)
            self.used.append(card)

    def true_count(self):
        unseen = len(self.whole) - len(self.seen)
        return Fraction(52 * sum(HI_LO[value(card)] for card in self.seen), unseen) if unseen else 0


class Round:
    def __init__(self, rules, pack, decide, seats, kitty, chooser, sitting_out):
        self.sitting_out = sitting_out
        self.chooser = chooser  # the banker's seat, if he has no fixed rule
        self.rules, self.pack, self.decide, self.kitty = rules, pack, decide, kitty
        self.punters = [Punter(seat, []) for seat in seats]
        self.banker, self.showing, self.checked = Hand([], []), 0, False

    def rank(self, hand):
        """Bust 0, then the totals, a trick 22 and a pontoon 23."""
        if hand.total > 21:
            return 0
        if len(hand.cards) == 2 and hand.total == 21 and (not hand.split or self.rules["split-pontoon"]):
            return 23
        return 22 if len(hand.cards) == self.rules["trick-cards"] else hand.total

    def give(self, hand, taker):
        hand.cards.append(self.pack.draw(taker))
        hand.face_down.append(hand.cards[-1])

    def known(self, punter, hand=None):
        """The cards that a punter has seen since the shuffle, but for those of one hand."""
        cards = Counter(self.pack.seen + [card for each in punter.hands for card in each.face_down])
        return counted((cards - Counter((hand or punter.hands[0]).cards)).elements())

    def ask(self, punter, decision, legal, **knows):
        decide = self.decide if punter.plays else self.sitting_out.stand_in
        return decide(punter.seat, decision, legal, tuple(knows.items()))

    def offer_shot(self, punter, hand, decision, /, **knows):
        live = [each for other in self.punters for each in other.hands if each.total <= 21]
        room = min(self.kitty - sum(each.shot for each in live), LARGEST_SHOT)
        if room:
            hand.shot += self.ask(punter, decision, range(room + 1), room=room, **knows)

    def deal(self):
        most = self.rules["max-stake"]
        for punter in self.punters:
            hand = Hand([], [])
            punter.hands.append(hand)
            self.give(hand, punter.seat)
            if most > 1:
                has_looked = not self.rules["stake-first"] and punter.seat not in self.sitting_out.counters
                card = value(hand.cards[0]) if has_looked else 0
                knows = {"card": card, "max_stake": most, "seen": self.known(punter)}
                results = self.pack.results.get(punter.seat, [0])
                knows |= {"last": float(results[-1]), "profit": float(sum(results))}
                least = self.rules["min-stake"]
                if least == 1 and not (has_looked or self.rules["kitty"] or self.rules["bank-passes"]):
                    least = 0
                units = self.ask(punter, "stake", range(least, most + 1), min_stake=least, **knows)
                punter.first_stake, punter.plays = units or 1, units > 0
            hand.stake = punter.first_stake
        for punter in self.punters:
            hand = punter.hands[0]
            self.offer_shot(punter, hand, "first-shoot", card=value(hand.cards[0]), seen=self.known(punter))
        self.give(self.banker, BANKER)
        if self.rules["banker-shows"]:
            self.pack.show(self.banker)
            self.showing = value(self.banker.cards[0])
        for punter in self.punters:
            self.give(punter.hands[0], punter.seat)
        self.give(self.banker, BANKER)

    def highest_price(self, hand):
        rules = self.rules
        if len(hand.prices) >= rules["buys"] or (hand.twisted and not rules["buy-after-twist"]):
            return 0
        if hand.split and not rules["buy-after-split"]:
            return 0
        return min([rules["buy-max"], *hand.prices]) if rules["buy-shrinks"] else rules["buy-max"]

    def may_split(self, punter, hand):
        if len(hand.cards) != 2 or len(punter.hands) >= self.rules["max-hands"]:
            return False
        one, other = hand.cards
        return {
            "none": False,
            "aces": one[0] == other[0] == 1,
            "rank": one[0] == other[0],
            "value": value(one) == value(other),
        }[self.rules["split"]]

    def is_over(self, hand):
        closed_ace = hand.split and value(hand.cards[0]) == 1 and not self.rules["split-aces-play"]
        bought = hand.prices and not self.rules["twist-after-buy"]
        return self.rank(hand) in (0, 22, 23) or hand.hard == 21 or closed_ace or bought

    def view(self, punter, hand):
        price, splits = self.highest_price(hand), self.may_split(punter, hand)
        return {
            "total": hand.total,
            "soft": hand.soft,
            "cards": len(hand.cards),
            "pair": value(hand.cards[0]) if splits else 0,
            "stake": hand.stake // punter.first_stake,
            "banker": self.showing,
            "can_stick": hand.total >= self.rules["min-stick"],
            "can_buy": price > 0,
            "can_split": splits,
            "max_price": price,
            "split": value(hand.cards[0]) if hand.split else 0,
            "held": counted(hand.cards),
            "seen": self.known(punter, hand),
            "shot": hand.shot,
            "first_stake": punter.first_stake * punter.plays,
            "draws": tuple(hand.draws),
        }

    def split(self, punter, hand):
        self.pack.show(hand)
        hand.split = True
        later = Hand([hand.cards.pop()], [], punter.first_stake, split=True)
        punter.hands.insert(punter.hands.index(hand) + 1, later)

    def take_card(self, punter, hand, move, view):
        if len(hand.cards) == 3:
            self.offer_shot(punter, hand, "fourth-shoot", hand=tuple(view.items()), buying=move != TWIST)
        self.give(hand, punter.seat)
        if move == TWIST:
            hand.twisted = True
            self.pack.show(hand, hand.cards[-1:])
        else:
            hand.prices.append(1 if move == BUY else view["max_price"])
            hand.stake += hand.prices[-1] * punter.first_stake
        hand.draws.append(value(hand.cards[-1]) if move == TWIST else -hand.prices[-1])

    def play_hand(self, punter, hand):
        while True:
            if len(hand.cards) == 1:
                if self.pack.is_empty():
                    return
                self.give(hand, punter.seat)
            if self.is_over(hand):
                return
            view = self.view(punter, hand)
            allowed = view["can_stick"], True, view["can_buy"], view["can_buy"], view["can_split"]
            move = self.ask(punter, "play", [move for move in range(5) if allowed[move]], **view)
            if move == SPLIT:
                self.split(punter, hand)
            elif move == STICK or self.pack.is_empty():
                return
            else:
                self.take_card(punter, hand, move, view)

    def play_punter(self, punter):
        for number, hand in enumerate(punter.hands):  # a split adds to the list as it goes
            if number:
                knows = {"card": value(hand.cards[0]), "banker": self.showing}
                self.offer_shot(punter, hand, "split-shoot", seen=self.known(punter, hand), **knows)
            self.play_hand(punter, hand)
            if self.rank(hand) == 23:
                self.pack.show(hand)
            if self.rank(hand) == 0:
                self.pack.put_under(hand)
                self.kitty += hand.shot

    def shown(self, punter, hand):
        return {
            "punter_cards": len(hand.cards),
            "trick": self.rank(hand) == 22,
            "first_stake": punter.first_stake * punter.plays,
            "stake": hand.stake // punter.first_stake,
            "bought": len(hand.prices),
            "twisted": sum(draw for draw in hand.draws if draw > 0),
            "last_twist": max([0, *hand.draws[-1:]]),
            "split": value(hand.cards[0]) if hand.split else 0,
            "draws": tuple(hand.draws),
        }

    def banker_chooses(self):
        own = self.banker
        live = [
            self.shown(p, hand) for p in self.punters for hand in p.hands if self.rank(hand) not in (0, 23)
        ]
        knows = {"total": own.total, "soft": own.soft, "cards": len(own.cards), "held": counted(own.cards)}
        knows |= {"shown": self.showing, **max(live, key=lambda hand: hand["first_stake"] * hand["stake"])}
        knows |= {"hands": len(live), "all_hands": tuple(tuple(hand.values()) for hand in live)}
        knows["seen"] = counted((Counter(self.pack.seen + own.face_down) - Counter(own.cards)).elements())
        return self.decide(self.chooser, "bank", [STICK, TWIST], tuple(knows.items()))

    def banker_twists(self):
        hand, limit = self.banker, self.rules["banker-sticks"]
        if self.rank(hand) in (0, 22, 23):
            return False
        if self.chooser is not None:
            return self.banker_chooses() == TWIST
        return hand.total < limit or (
            self.rules["banker-twists-soft"] and hand.soft and hand.total == limit < 21
        )

    def play(self):
        self.deal()
        self.checked = self.rules["banker-checks"] and self.rank(self.banker) == 23
        if self.checked:
            return
        for punter in self.punters:
            self.play_punter(punter)
        if any(self.rank(hand) not in (0, 23) for punter in self.punters for hand in punter.hands):
            while self.banker_twists() and not self.pack.is_empty():
                self.give(self.banker, BANKER)

    def outcome(self, hand):
        """The line of the settlement table that fits, and what it pays for a unit."""
        rules, ours, theirs = self.rules, self.rank(hand), self.rank(self.banker)
        pays, takes = odds(rules["pontoon-pays"]), odds(rules["banker-pontoon-takes"])
        both = {"banker": -takes, "push": 0, "punter": pays}[rules["pontoon-ties"]]
        wins = ours > theirs or (ours == theirs and rules["ties"] == "punter")
        lines = [
            (ours == 0, "You bust", -1),
            (ours == theirs == 23, "Both have pontoon", both),
            (theirs == 23, "Banker's pontoon", -takes),
            (ours == 23, "Your pontoon", pays),
            (theirs == 22, "Banker's trick", -odds(rules["banker-trick-takes"])),
            (ours == 22, "Your trick", odds(rules["trick-pays"])),
            (ours == 21 and wins, "Your winning 21", odds(rules["twenty-one-pays"])),
            (theirs == 0, "Banker bust", 1),
            (ours > theirs, "Higher total", 1),
            (ours == theirs, "Equal totals", {"banker": -1, "push": 0, "punter": 1}[rules["ties"]]),
            (True, "Lower total", -1),
        ]
        return next((name, payout) for fits, name, payout in lines if fits)

    def kind(self, punter):
        rank = self.rank(punter.hands[0])
        if self.checked or len(punter.hands) > 1:
            return "Banker's pontoon" if self.checked else "Split"
        if rank == 22:
            return {5: "Five", 6: "Six", 7: "Seven"}[self.rules["trick-cards"]] + "-card trick"
        return {0: "Bust", 23: "Pontoon"}.get(rank, str(rank) if rank > 15 else "15 or less")

    def settle(self, punter, record):
        """What the punter wins on stakes, and on shoot bets."""
        won = shots = 0
        for hand in punter.hands:
            name, payout = self.outcome(hand)
            is_cut = (
                self.rules["banker-bust-pays"] == "first-stake"
                and self.rank(hand) > self.rank(self.banker) == 0
            )
            paid = payout * (punter.first_stake if is_cut else hand.stake)
            record(punter.seat, "outcome", name, paid)
            won += paid
            gain = hand.shot if self.rank(hand) > self.rank(self.banker) else -hand.shot
            shots += gain
            self.kitty -= gain if self.rank(hand) else 0
        assert self.kitty >= 0
        profit, shot = won + shots, sum(hand.shot for hand in punter.hands)
        if shot:
            record(punter.seat, "outcome", "Shoot bets", shots)
            record(punter.seat, "shoot_return", 0, shots, shot)
        record(punter.seat, "house_edge", 0, -profit, punter.first_stake)
        record(punter.seat, "edge_per_wager", 0, -profit, shot + sum(hand.stake for hand in punter.hands))
        record(punter.seat, "by_hand", self.kind(punter), profit)
        for name, happened in ("win", profit > 0), ("push", profit == 0), ("loss", profit < 0):
            record(punter.seat, name, 0, happened)
        return won, shots

    def clear(self):
        hands = [hand for punter in self.punters for hand in punter.hands]
        when = self.rules["shuffle"]
        if when == "every-round" or self.pack.infinite:
            due = True
        elif when == "after-pontoon":
            due = 23 in map(self.rank, [*hands, self.banker])
        else:
            due = self.pack.dealt >= Fraction(when[:-1]) / 100 * self.pack.size
        for hand in [*filter(self.rank, hands), self.banker]:
            self.pack.put_under(hand)
        pack = self.pack
        assert pack.infinite or len({*pack.shuffled, *pack.in_order, *pack.used}) == pack.size
        if due:
            pack.shuffle()

    def takes_the_bank(self):
        won = self.rank(self.banker) != 23 or self.rules["pontoon-ties"] == "punter"
        seats = [p.seat for p in self.punters if len(p.hands) == 1 and self.rank(p.hands[0]) == 23]
        return seats[0] if seats and won and self.rules["bank-passes"] else None


def play_sitting(rules, pack, decide, record, overtime, choosers, rounded, sitting_out):
    players, passes = rules["players"], rules["bank-passes"]
    profits, holder, kitty = [0] * (players + 1), players, 0
    least, most = rules["kitty"], rules["max-kitty"]
    chooses = most not in ("none", least)
    for number in range(rules["sitting"] + overtime):
        if (
            number >= rules["sitting"]
            and pack.dealt == 0
            and holder == players
            and kitty in ((0,) if chooses else (0, rules["kitty"]))
        ):
            break
        seats = [(holder + step) % (players + 1) for step in range(1, players + 1)]
        count, chooser = rounded(pack.true_count()), holder if holder in choosers else None
        if chooses and not kitty:
            knows = {"least": least, "most": most, "punters": players}
            kitty = decide(holder, "kitty", range(least, most + 1), knows)
        this = Round(rules, pack, decide, seats, kitty or least, chooser, sitting_out)
        this.play()
        banked = 0
        for punter in this.punters:
            won, shots = this.settle(punter, record if punter.plays else lambda *measure: None)
            per_unit, won = Fraction(won) / punter.first_stake, won * punter.plays
            profits[punter.seat] += won + shots
            pack.results.setdefault(punter.seat, []).append(won + shots)
            banked -= won + shots
            if passes:
                record(punter.seat, "as_punter", 0, won + shots)
            if (
                rules["shuffle"] != "every-round"
                and not pack.infinite
                and (punter.plays or sitting_out.charted)
            ):
                record(punter.seat, "by_true_count", min(max(count, -6), 6) + 6, per_unit)
        profits[holder] += banked
        taker = this.takes_the_bank()
        if passes:
            for measure, row in ("as_banker", 0), ("by_hand", "As banker"), ("outcome", "As banker"):
                record(holder, measure, row, banked)
            record(holder, "bank_passes", 0, taker is not None)
            record(None, "fair_price", 0, banked + Fraction(banked) / players, taker is not None)
        this.clear()
        holder, kitty = (holder, this.kitty) if taker is None else (taker, 0)
    return profits


def play(rules, choose, decide, record, hero=0, overtime=10_000, choosers=(), rounded=int, sitting_out=None):
    """Each seat's profit from one trial. A sitting may run on for `overtime` rounds.

    `choosers` are the seats that are asked when they bank. A bank that never passes sits after the punters.
    """
    pack, sitting_out = Pack(rules, choose), sitting_out or SittingOut()
    if rules["shuffle"] != "every-round" or rules["bank-passes"] or rules["kitty"]:
        return play_sitting(rules, pack, decide, record, overtime, choosers, rounded, sitting_out)
    pack.reserve(hero)
    this = Round(
        rules,
        pack,
        decide,
        range(rules["players"]),
        0,
        rules["players"] if rules["players"] in choosers else None,
        sitting_out,
    )
    this.play()
    return [sum(this.settle(punter, record)) if punter.plays else 0 for punter in this.punters]
