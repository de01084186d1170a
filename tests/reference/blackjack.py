"""Blackjack and Spanish 21 with lists of cards and no tables, written to be read beside the rules.

The shoe is Pontoon's reference's. Spanish 21 is told apart by its key `bonuses`.
"""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from reference.pontoon import BANKER, Hand, Pack, SittingOut, counted, odds, value

STAND, HIT, DOUBLE, SPLIT, SURRENDER = 0, 1, 2, 4, 5


@dataclass(eq=False)
class Spot:
    seat: int
    hands: list = field(default_factory=list)
    bet: int = 1
    insured: bool = False


class Round:
    def __init__(self, rules, pack, decide, choose, sitting_out):
        self.sitting_out = sitting_out
        self.rules, self.pack, self.decide, self.choose = rules, pack, decide, choose
        self.spanish = "bonuses" in rules
        self.spots, self.dealer = [Spot(seat) for seat in range(rules["players"])], Hand([], [])
        self.given_up, self.bonus = set(), {}

    def give(self, hand, taker, shown=True):
        hand.cards.append(self.pack.draw(taker))
        hand.face_down.append(hand.cards[-1])
        if shown:
            self.pack.show(hand)

    def seen(self, hand):
        return counted((Counter(self.pack.seen) - Counter(hand.cards)).elements())

    def ask(self, spot, decision, legal, **knows):
        decide = self.decide if spot.bet else self.sitting_out.stand_in
        return decide(spot.seat, decision, legal, tuple(knows.items()))

    def is_natural(self, hand):
        return len(hand.cards) == 2 and hand.total == 21 and not hand.split

    def is_charlie(self, hand):
        return len(hand.cards) == self.rules["charlie"] and hand.total <= 21

    @property
    def up(self):
        return value(self.dealer.cards[0])

    def deal(self):
        for spot in self.spots:
            spot.hands.append(Hand([], [], stake=1))
            self.give(spot.hands[0], spot.seat, shown=False)
            results = self.pack.results.get(spot.seat, [0])
            knows = {
                "seen": counted(self.pack.seen),
                "last": float(results[-1]),
                "profit": float(sum(results)),
            }
            spot.bet = self.ask(
                spot, "bet", range(self.rules["max-bet"] + 1), max_bet=self.rules["max-bet"], **knows
            )
        self.give(self.dealer, BANKER)
        for spot in self.spots:
            self.give(spot.hands[0], spot.seat)
        self.give(self.dealer, BANKER, shown=False)
        for spot in self.spots if self.rules["insurance"] and self.up == 1 else ():
            hand = spot.hands[0]
            spot.insured = self.ask(
                spot, "insure", [0, 1], total=hand.total, held=counted(hand.cards), seen=self.seen(hand)
            )

    def may_double(self, hand, split_ace):
        rules = self.rules
        if rules["double"] == "none" or (hand.split and not rules["das"]):
            return False
        if hand.stake > 1:
            return self.spanish and rules["redouble"] and hand.stake < 8
        if (len(hand.cards) > 2 and not self.spanish) or (
            split_ace and not (self.spanish and rules["hit-split-aces"])
        ):
            return False
        return rules["double"] == "any" or (not hand.soft and int(rules["double"][:-3]) <= hand.total <= 11)

    def moves(self, spot, hand):
        """The moves beside standing."""
        rules, two = self.rules, len(hand.cards) == 2
        may_hit_21 = hand.soft and rules["charlie"] != "none" and not self.spanish
        if self.is_natural(hand) or self.is_charlie(hand) or hand.total >= 21 + may_hit_21:
            return []
        split_ace = hand.split and value(hand.cards[0]) == 1
        pair = two and value(hand.cards[0]) == value(hand.cards[1]) and len(spot.hands) < rules["max-hands"]
        surrender = rules["surrender"] != "none" and not (rules["surrender"] == "early-ten" and self.up == 1)
        allowed = {
            HIT: hand.stake == 1 and (rules["hit-split-aces"] or not split_ace),
            DOUBLE: self.may_double(hand, split_ace),
            SPLIT: pair and (rules["resplit-aces"] or not split_ace),
            SURRENDER: (self.spanish and rules["rescue"])
            if hand.stake > 1
            else surrender and two and not hand.split,
        }
        return [move for move, is_allowed in allowed.items() if is_allowed]

    def move(self, spot, hand):
        if not (moves := self.moves(spot, hand)):
            return STAND
        first = value(hand.cards[0])
        knows = {
            "total": hand.total,
            "soft": hand.soft,
            "cards": len(hand.cards),
            "pair": first * (SPLIT in moves),
        }
        knows |= {
            "dealer": self.up,
            "bets": hand.stake,
            "can_hit": HIT in moves,
            "can_double": DOUBLE in moves,
        }
        knows |= {
            "can_split": SPLIT in moves,
            "can_surrender": SURRENDER in moves,
            "split": first * hand.split,
        }
        move = self.ask(
            spot, "play", [STAND, *moves], **knows, held=counted(hand.cards), seen=self.seen(hand)
        )
        if move == SURRENDER:
            self.given_up.add(hand)
        return move

    def award_bonus(self, hand):
        values, decks = sorted(map(value, hand.cards)), self.rules["decks"]
        if len(values) >= 5:
            self.bonus[hand] = {5: ("Five-card 21", Fraction(3, 2)), 6: ("Six-card 21", 2)}.get(
                len(values), ("21 in seven or more", 3)
            )
        elif values in ([6, 7, 8], [7, 7, 7]):
            spades = Fraction(1, 64)
            if values[0] == 7 and decks != "infinite":
                spades = Fraction(
                    decks * (decks - 1) * (decks - 2), 4 * decks * (4 * decks - 1) * (4 * decks - 2)
                )
            way = Fraction(self.choose(range(spades.denominator)), spades.denominator)
            suits, pays = (
                ("spades", 3)
                if way < spades
                else ("suited", 2)
                if way < 4 * spades
                else ("mixed", Fraction(3, 2))
            )
            self.bonus[hand] = f"6-7-8 or 7-7-7, {suits}", pays
            if (
                suits != "mixed"
                and values[0] == self.up == 7
                and not hand.split
                and odds(self.rules["super-bonus"])
            ):
                self.bonus[hand] = "Super bonus", odds(self.rules["super-bonus"])

    def play_hand(self, spot, hand):
        while len(hand.cards) > 1 or not self.pack.is_empty():
            move = self.move(spot, hand) if len(hand.cards) > 1 else HIT
            if move == SPLIT:
                hand.split = True
                spot.hands.insert(spot.hands.index(hand) + 1, Hand([hand.cards.pop()], [], 1, split=True))
            elif move in (STAND, SURRENDER) or self.pack.is_empty():
                break
            else:
                hand.stake *= 2 if move == DOUBLE else 1
                if move == DOUBLE and self.rules.get("doubled-ace") == "one":
                    hand.hardened = len(hand.cards)
                self.give(hand, spot.seat)
        if self.spanish and self.rules["bonuses"] and hand.total == 21 and hand.stake == 1:
            self.award_bonus(hand)
        if hand.total > 21:
            self.pack.put_under(hand)

    def is_settled(self, hand):
        has_won = self.is_natural(hand) or self.is_charlie(hand) or (self.spanish and hand.total == 21)
        return has_won or hand.total > 21 or hand in self.given_up

    def play(self):
        self.deal()
        if self.rules["hole-card"] == "peek" and self.is_natural(self.dealer):
            for spot in self.spots if self.rules["surrender"].startswith("early") else ():
                self.move(spot, spot.hands[0])
            return
        for spot in self.spots:
            for hand in spot.hands:  # a split adds to the list as it goes
                self.play_hand(spot, hand)
        if not all(self.is_settled(hand) for spot in self.spots for hand in spot.hands):
            while (
                self.dealer.total < 17 + (self.rules["h17"] and self.dealer.soft) and not self.pack.is_empty()
            ):
                self.give(self.dealer, BANKER, shown=False)

    def outcome(self, hand):
        ours, theirs, natural = hand.total, self.dealer.total, self.is_natural(self.dealer)
        is_early = self.rules["surrender"].startswith("early") and hand.stake == 1
        is_early |= self.rules["hole-card"] in ("obbo", "bb+1") and hand.stake > 1
        lines = [
            (ours > 21, "You bust", -1),
            (hand in self.bonus, *self.bonus.get(hand, ("", 0))),
            (self.is_charlie(hand), "Your Charlie", 1),
            (
                hand in self.given_up and (is_early or not natural),
                "Rescue" if hand.stake > 1 else "You surrender",
                Fraction(-1, 2),
            ),
            (
                self.is_natural(hand) and (self.spanish or not natural),
                "Your blackjack",
                odds(self.rules["blackjack-pays"]),
            ),
            (self.is_natural(hand), "Push", 0),
            (self.spanish and ours == 21, "Your 21", 1),
            (natural, "Dealer's blackjack", -1),
            (theirs > 21, "Dealer busts", 1),
            (ours > theirs, "Higher total", 1),
            (ours == theirs, "Push", 0),
            (True, "Lower total", -1),
        ]
        return next((name, pays) for fits, name, pays in lines if fits)

    def settle(self, spot, record):
        won = [
            (name, pays * hand.stake * spot.bet) for hand in spot.hands for name, pays in [self.outcome(hand)]
        ]
        if self.rules["hole-card"] == "original-bets" and self.is_natural(self.dealer):
            owed = spot.bet  # all that the hands can lose between them
            for place, (name, amount) in enumerate(won):
                if amount < 0 and name != "You surrender":
                    won[place], owed = ("Dealer's blackjack", -owed), 0
        left = [place for place, (name, _) in enumerate(won) if name == "Dealer's blackjack"]
        for place in left if self.rules["hole-card"] in ("obbo", "bb+1") else ():
            won[place] = (
                "Dealer's blackjack",
                -spot.bet * (self.rules["hole-card"] == "obbo" or place == left[0]),
            )
        if spot.insured:
            won.append(("Insurance", Fraction(spot.bet, 2) * (2 if self.is_natural(self.dealer) else -1)))
        profit = sum(amount for _, amount in won)
        self.pack.results.setdefault(spot.seat, []).append(profit)
        if spot.bet:
            for name, amount in won:
                record("outcome", name, amount)
            record("house_edge", 0, -profit, spot.bet)
            record("edge_per_wager", 0, -profit, spot.bet * sum(hand.stake for hand in spot.hands))
            for name, happened in ("win", profit > 0), ("push", profit == 0), ("loss", profit < 0):
                record(name, 0, happened)
        return profit

    def clear(self):
        depth = self.rules["penetration"]
        cut = Fraction(depth[:-1]) / 100 * self.pack.size if str(depth).endswith("%") else depth
        for hand in [*(hand for spot in self.spots for hand in spot.hands if hand.total <= 21), self.dealer]:
            self.pack.put_under(hand)
        if depth == "none" or self.pack.infinite or self.pack.dealt >= cut:
            self.pack.shuffle()


def play(rules, choose, decide, record, hero=0, overtime=10_000, sitting_out=None):
    """What the hero's spots win in one trial, at his seat. A sitting may run on for `overtime` rounds."""
    ranks = [rank for rank in range(1, 14) if rank != 10 or "bonuses" not in rules]
    pack, profit = Pack({**rules, "shuffle": "cut"}, choose, ranks), 0
    own = [(hero + spot) % rules["players"] for spot in range(rules["spots"])]
    is_single = rules["sitting"] == "none" and (rules["penetration"] == "none" or pack.infinite)
    rounds = 1 if is_single else 100 if rules["sitting"] == "none" else rules["sitting"]
    if is_single:
        pack.reserve(hero)
    for number in range(rounds + overtime * (not is_single)):
        if number >= rounds and pack.dealt == 0:
            break
        this = Round(rules, pack, decide, choose, sitting_out or SittingOut())
        this.play()
        for spot in this.spots:
            is_own = spot.seat in own
            profit += is_own * this.settle(
                spot, lambda *what, seat=hero if is_own else -1: record(seat, *what)
            )
        this.clear()
    return {hero: profit}
