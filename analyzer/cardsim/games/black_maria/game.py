"""What Black Maria declares to the engine."""

from collections.abc import Callable, Collection, Mapping, Sequence
from math import comb
from typing import Any, ClassVar

import numpy as np

from cardsim.compiler.primitives.bits import count
from cardsim.engine.planning.players import read_player
from cardsim.games.black_maria.law import ALL_HEARTS
from cardsim.games.black_maria.openings import SHORTLIST, about_the_moon, first_cards, promising_passes
from cardsim.games.black_maria.play import BAND, WHOLE_WIN, Setup, play
from cardsim.games.black_maria.rules import PRESETS, BlackMariaRules
from cardsim.games.black_maria.views import (
    ACE_OF_SPADES,
    KING_OF_SPADES,
    QUEEN_OF_SPADES,
    Deal,
    Passing,
    Turn,
)
from cardsim.games.tricks.asking import read_cards, require_lead
from cardsim.games.tricks.hands import WORLD
from cardsim.games.tricks.turns import play_decision
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import PACK, card_name, card_names, only
from cardsim.model.estimate import Estimate, Row
from cardsim.model.game import Decision, Game, Question, Scenario, Shortcut
from cardsim.model.table import Table
from cardsim.model.tally import Measure, seat_names


def is_legal_pass(passing: Passing, cards: int) -> bool:
    """Whether these are the right number of cards from the hand."""
    return cards & ~passing.hand == 0 and count(cards) == passing.number


PASS_DECISION = Decision(
    "pass",
    Passing,
    "Which cards do you pass?",
    is_legal_pass,
    lambda passing: f"any {passing.number} of the hand, as a set: only(card) | only(other) | ...",
    lambda cards: card_names(cards) if cards & ~PACK == 0 else f"{cards} (no set of cards)",
    lambda passing: f"seat {passing.seat + 1} holds {card_names(passing.hand)}.",
)


def penalty_spades(rules: BlackMariaRules) -> dict[str, int]:
    """The spades that cost something, by the keys that say how much."""
    spades = {"queen": QUEEN_OF_SPADES, "king": KING_OF_SPADES, "ace": ACE_OF_SPADES}
    return {name: spade for name, spade in spades.items() if getattr(rules, name)}


def deal_of(rules: BlackMariaRules) -> Deal:
    """The rules as kernels and strategies see them."""
    return Deal(
        players=rules.players,
        pack=rules.pack,
        penalties=ALL_HEARTS + sum(map(only, penalty_spades(rules).values())),
        queen=rules.queen,
        king=rules.king,
        ace=rules.ace,
        pass_step=1 if rules.pass_to == "left" else rules.players - 1,
        lowest_club_opens=rules.opening == "lowest-club",
        clean_first_trick=rules.clean_first_trick,
        break_hearts=rules.break_hearts,
        moon=rules.moon,
    )


def _spade_costs(rules: BlackMariaRules) -> list[str]:
    return [f"{card_name(spade)} {getattr(rules, name)}" for name, spade in penalty_spades(rules).items()]


def _bands(total: int) -> tuple[str, ...]:
    ends = [(low, min(low + BAND - 1, total)) for low in range(1, total + 1, BAND)]
    return "0", *(f"{low}–{high}" if low < high else str(low) for low, high in ends)


class BlackMaria(Game[BlackMariaRules]):
    """Black Maria, and American Hearts."""

    name = "black-maria"
    title = "Black Maria"
    rules = BlackMariaRules
    presets = PRESETS
    decisions = (play_decision(Turn), PASS_DECISION)
    default_strategy = "danger+counter"
    first_league = (
        default_strategy,
        "high-cards",
        "high-hearts",
        "random",
        "top-spades",
        "void-suit",
        "duck",
        "lowest",
    )
    default_n = 100_000
    shortcuts = (
        Shortcut("pass", "How to choose the cards to pass, such as high-cards.", decision="pass"),
        Shortcut("play", "How to play the cards, such as duck.", decision="play"),
    )
    examples: ClassVar = (
        "cardsim black-maria --pass high-cards --against random",
        "cardsim black-maria --rules hearts --play lowest,duck,counter",
        "cardsim black-maria --strategy search -n 1000",
    )

    def describe(self, rules: BlackMariaRules) -> str:
        passing = f"pass {rules.pass_cards} to the {rules.pass_to}" if rules.pass_cards else "no passing"
        costs = ", ".join([*_spade_costs(rules), "hearts 1"])
        return " · ".join([f"{rules.players} players", passing, costs] + ["moon shots"] * rules.moon)

    def rules_in_words(self, rules: BlackMariaRules) -> list[str]:
        removed, size = PACK ^ rules.pack, count(rules.pack) // rules.players
        costs = ", ".join([*_spade_costs(rules), "every heart 1"])
        sentences = [
            f"{rules.players} players get {size} cards each"
            + (f", from a pack without {card_names(removed)}." if removed else "."),
            rules.pass_cards
            and f"Everybody passes {rules.pass_cards} to the {rules.pass_to}, before receiving any.",
            "The first lead is any card, from the dealer's left."
            if rules.opening == "eldest"
            else "The first lead is the lowest club, from whoever has it.",
            "Follow suit if you can. Aces are high, with no trumps. Win a trick, and you lead next.",
            rules.clean_first_trick and "Penalty cards stay off the first trick, unless you have no choice.",
            rules.break_hearts
            and "Until a heart or the Q♠ is played, you may lead a heart only if you hold nothing else.",
            f"Cards in your tricks count against you: {costs}, which makes {rules.total}.",
            rules.moon
            and f"Take them all and you shoot the moon: you score 0, and the others {rules.total} each.",
            "The lowest score wins the deal, and a tie splits the win.",
        ]
        return [sentence for sentence in sentences if isinstance(sentence, str)]

    def result(self, rules: BlackMariaRules) -> Measure:
        return Measure("penalty", "Penalty", units="points a deal")

    def measures(self, rules: BlackMariaRules) -> tuple[Measure, ...]:
        spades = {name: card_name(spade) for name, spade in penalty_spades(rules).items()}
        between = (f"{step} to your left" for step in range(2, rules.players - 1))
        takers = "you", "on your left", *between, "on your right"
        seats = seat_names(rules.players)
        by_taker = tuple(f"{spade} {taker}" for spade in spades.values() for taker in takers)
        win, yours = (
            Measure("win", "Win", WHOLE_WIN, percent=True),
            Measure("", "Your penalty", units="points"),
        )
        return (
            win,
            self.result(rules).by("by_seat", "Seat", seats),
            win.by("spread", "Your penalty", _bands(rules.total), how_often=True),
            *[yours.by("takers", "Who takes it", by_taker, how_often=True)] * bool(spades),
            *(Measure(f"takes_{name}", f"Take {spade}", percent=True) for name, spade in spades.items()),
            *[Measure("moon", "Shoot the moon", percent=True)] * rules.moon,
        )

    def seats(self, rules: BlackMariaRules) -> int:
        return rules.players

    def seatings(self, scenario: Scenario) -> Sequence[int]:
        asks_what_to_lead = (
            scenario.given and not scenario.rules.pass_cards and scenario.rules.opening == "eldest"
        )
        return [0] if asks_what_to_lead else super().seatings(scenario)

    def asked(self, rules: BlackMariaRules) -> Sequence[Decision]:
        return self.decisions if rules.pass_cards else self.decisions[:1]

    def higher_is_better(self, rules: BlackMariaRules) -> bool:
        return False

    def par(self, rules: BlackMariaRules) -> float | None:
        return None if rules.moon else rules.total / rules.players

    def explain(self, rules: BlackMariaRules, value: Estimate) -> str:
        par = self.par(rules)
        return "points a deal; lower is better" + (f", and an even share is {par:.3g}" if par else "")

    def kernel(self, scenario: Scenario) -> tuple[Callable[[Any, Table], None], Setup]:
        rules = scenario.rules
        hand, move = scenario.given or (0, 0)
        passed, forced_hand = (move, 0) if rules.pass_cards else (0, hand)
        space = (np.zeros(size, np.int64) for size in (WORLD, 52))
        return play, Setup(deal_of(rules), rules.pass_cards, hand, passed, forced_hand, move, *space)

    def openings(self, rules: BlackMariaRules, question: Question) -> Mapping[str, tuple[int, ...]]:
        size = count(rules.pack) // rules.players
        hand = read_cards(question.hand or "", "--hand", rules.pack, range(size, size + 1))
        if rules.pass_cards:
            usual = read_player(self, self.adviser(rules))
            moves = promising_passes(Scenario(self, rules, usual, usual, question.seat), hand)
        else:
            if rules.opening == "eldest":
                require_lead(question)
            moves = first_cards(deal_of(rules), hand)
        return {label: (hand, move) for label, move in moves.items()}

    def remarks_on_hand(self, question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
        rules = found[0][0].rules
        remarks: list[Block] = [Text(about_the_moon(found))] if rules.moon else []
        if (possible := comb(count(rules.pack) // rules.players, rules.pass_cards)) > SHORTLIST:
            plans = ", for the fewest points, for safety or for the moon" * rules.moon
            heats = f"These {SHORTLIST} did best of all {possible:,} passes in heats on other deals{plans}"
            remarks.append(Text(f"{heats}, with everybody playing {self.adviser(rules)}."))
        return remarks

    def adviser(self, rules: BlackMariaRules) -> str:
        return "danger+defender" if rules.moon else self.default_strategy

    def twins(self, rules: BlackMariaRules) -> Collection[str]:
        return () if rules.moon else ("defender",)  # with no moon to stop, it plays as `counter`


GAME = BlackMaria()
