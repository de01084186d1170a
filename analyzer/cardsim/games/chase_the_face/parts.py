"""Chase the Face in words, and where its solver, its advice and its fast path are found."""

from collections.abc import Iterator

from cardsim.cards import KING, card_name, count, holds, rank_of
from cardsim.games.chase_the_face.game import GAME, SWAP, ChaseRules, Turn, lives_in_words, picture
from cardsim.model.advice import Heard, Point
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import ACE_LOW_PACK, cards_in
from cardsim.model.estimate import Row
from cardsim.model.parts import Advice, Shortcut, Solver, Words, lazy
from cardsim.model.phrases import Phrase, so_many
from cardsim.model.scenario import Question, Scenario, Solution

_TIES = {
    "suit": "Equal ranks go by suit, from ♣ (lowest) through ♦ and ♥ to ♠.",
    "all": "Everybody who holds the lowest rank loses one, unless that would leave nobody in (our ruling).",
    "first": "Of equal ranks, the one nearest the dealer's left loses.",
}
_CUT_KINGS = {
    "counts": "A king that is cut counts like any card.",
    "void": "If that is a king, the dealer is left with the old card.",
    "loses": "If that is a king, the dealer loses a life and nobody else does.",
}


def in_a_line(rules: ChaseRules) -> str:
    """The rules that a heading needs."""
    ties = {"suit": "ties go by suit", "all": "all who tie lose", "first": "the first who ties loses"}
    cut_king = {"void": ["a cut king is void"], "loses": ["a cut king loses"]}.get(rules.cut_king, [])
    return " · ".join([f"{rules.players} players", lives_in_words(rules.lives), ties[rules.ties], *cut_king])


def in_words(rules: ChaseRules) -> list[str]:
    """How the game is played."""
    return [
        f"{rules.players} players start with {lives_in_words(rules.lives)} each. The last one left in wins.",
        "Each round the pack is shuffled and everybody is dealt one card. Aces are low. Kings are shown.",
        "Starting on the dealer's left, each player may keep their card or make the next player swap with"
        " them. Nobody can give up a king, so its holder and the player before have no choice.",
        "The dealer plays last, and may exchange anything but a king for a card cut from the pack. "
        + _CUT_KINGS[rules.cut_king],
        f"The lowest card then loses a life. {_TIES[rules.ties]}",
        "The deal moves to the left, passing over those who are out.",
    ]


def describe(turn: Turn) -> str:
    """The situation in words."""

    def places(members: int) -> list[int]:
        return [place for place in range(turn.players) if holds(members, place)]

    gave_up = f", having given up the {card_name(turn.gave_up)}" if turn.gave_up else ""
    return (
        f"you hold the {card_name(turn.card)}{gave_up}, at place {turn.place} of places 0 to"
        f" {turn.players - 1}; kings at {places(turn.kings)}, swaps by {places(turn.swapped)},"
        f" lives {turn.lives.tolist()}"
    )


def points(rules: ChaseRules, turn: Turn, swaps: int, other: int) -> Iterator[Point]:
    """What the cards say for keeping, or for swapping."""
    unknown = turn.players - 1 - count(turn.kings) - turn.gave_up.exists
    if turn.safe:
        yield Point(1 - swaps, "you beat the card that you gave up, so you cannot lose this round")
        return
    if not unknown:
        yield Point(swaps, "every other card is known, and you beat none, so to keep is to lose this round")
    hidden = [card for card in cards_in(ACE_LOW_PACK) if card not in (turn.card, turn.gave_up)]
    hidden = [card for card in hidden if rank_of(card) != KING]  # a player's king would be on show
    lower = sum(card < turn.card if rules.ties == "suit" else rank_of(card) < turn.rank for card in hidden)
    cards = f"of the {len(hidden)} unseen cards below a king"
    if swaps:
        gains = sum(
            card > turn.card if rules.ties == "suit" else rank_of(card) > turn.rank for card in hidden
        )
        said = f"{gains} {cards} beat your {turn.card}, and only {lower} would leave you worse off"
        yield Point(gains - lower, said)
    else:
        rivals = "the one hidden card" if unknown == 1 else f"any of the {unknown} hidden cards"
        yield Point(lower, f"your {turn.card} beats {lower} {cards}, and is safe if {rivals} is among them")


def remarks(scenario: Scenario, row: Row) -> list[Block]:
    edge = row.figures["dealer_edge"]
    state = ("better" if edge.mean > 0 else "worse") if edge.is_clear else "not clearly better or worse"
    meaning = (
        "Rounds are counted while everybody is still in. The dealer's advantage is the others' average"
        " chance of losing one, less the dealer's."
    )
    return [Text(f"The dealer is {state} off than the average player."), Text(meaning, aside=True)]


def solve(rules: ChaseRules, question: Question) -> Solution:
    from cardsim.games.chase_the_face.solver import advice, findings

    return findings.solve(GAME, rules, question) if question.hand is None else advice.advise(rules, question)


SWAP.describe, SWAP.picture = describe, lambda turn: picture(range(turn.players), turn)
KEYS: dict[str, Phrase] = {
    "players": so_many("player"),
    "lives": {"1": "1 life", "": "{} lives"},
    "ties": {"suit": "ties go by suit", "all": "all who tie lose", "first": "the first who ties loses"},
    "cut-king": {"counts": "a cut king counts", "void": "a cut king is void", "loses": "a cut king loses"},
}
GAME.words = Words(in_a_line, in_words, remarks=remarks, keys=KEYS)
GAME.solver = Solver(lazy(__package__, "solver.exact:exact"), solve, best=lambda rules: "optimal")
GAME.advice = Advice(
    position=lazy(__package__, "position:position"),
    facts={
        "gave-up": "With --so-far (keep, swap or king, for each before you): the card taken from you.",
        "kings": "The later seats that show a king.",
        "lives": "Each player's lives, from the dealer's left. --players are those who are still in.",
    },
    heard={"swap": Heard.TELLINGLY},
    points=points,
    naive=("threshold:swap-below=4", "threshold:swap-below=9"),
)
GAME.fewest_cards = lambda rules: max(rules.players + 1, 5)  # cards of one rank could tie for ever
GAME.fast_path, GAME.fast_from = lazy(__package__, "fast:groups"), 300_000
GAME.shortcuts = (
    Shortcut("swap-below", "Swap, or cut, any rank below this (ace 1, king 13).", strategy="threshold"),
)
GAME.examples = (
    "cardsim chase-the-face --swap-below 2..13 --players 5 -o swap.png",
    "cardsim chase-the-face --rules le-her --swap-below 7,8 --against careful:swap-below=9 --exact",
    "cardsim solve chase-the-face --players 4",
)
