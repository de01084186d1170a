"""What `solve --so-far`, the coach and leagues need: above all, positions in the middle of a deal."""

from cardsim.compiler.primitives.bits import count
from cardsim.errors import CardsimError, unknown
from cardsim.games.black_maria import game
from cardsim.games.black_maria.game import GAME, BlackMariaRules, Deal, deal_of, lowest_club, receiver
from cardsim.games.black_maria.openings import adviser, first_moves, remarks_on_hand
from cardsim.games.tricks import first_trick
from cardsim.games.tricks.advice import (
    cards_in_order,
    hands_that_fit,
    law_of,
    read_cards,
    tricks_before,
)
from cardsim.games.tricks.reasons import trick_points
from cardsim.inputs.values import whole_numbers
from cardsim.model.advice import Heard, Position, Reason, Thumb
from cardsim.model.cards import card_name, cards_in, holds, only
from cardsim.model.parts import Advice, League
from cardsim.model.scenario import Question, Scenario


def _deals_before(rules: BlackMariaRules, text: str | None) -> int:
    """A number of earlier deals that gives this direction, with seat 1 on the dealer's left."""
    if rules.pass_to != "rotate" and text is not None:
        raise CardsimError(f"--passing is for pass-to=rotate, and these rules always pass {rules.pass_to}.")
    names = ["left", "right", "none"] if rules.players % 2 else ["left", "right", "across", "none"]
    if (name := (text or "left").lower()) not in names:
        raise unknown("direction for --passing:", name, names)
    return names.index(name)


def _scores(rules: BlackMariaRules, text: str | None, you: int) -> list[int]:
    if text is None:
        return []
    if not rules.goal:
        raise CardsimError("--scores is for a match. Add --set match-to=100, or use --rules hearts-match.")
    scores = whole_numbers(text, "--scores", rules.players, range(-1000, rules.goal))
    return [scores[(seat - you) % rules.players] for seat in range(rules.players)]


def _passing(rules: BlackMariaRules, question: Question, number: int, hand: int) -> Position:
    you, size = question.seat or 0, count(rules.pack) // rules.players
    if count(hand) != size:
        raise CardsimError(
            f"--hand takes {size} cards here, not {count(hand)}. After the first, add --so-far."
        )
    rest = cards_in(rules.pack ^ hand)
    stack = [*rest[: you * size], *cards_in(hand), *rest[you * size :]]
    return Position(you, stack, known=[number, 0, 0, 0, *_scores(rules, question.options.get("scores"), you)])


def _pass(rules: BlackMariaRules, deal: Deal, question: Question, name: str) -> int:
    """The cards of `--passed` or `--received`, if it is given."""
    if name not in question.options:
        return 0
    size = rules.pass_cards
    if not (size and deal.pass_step):
        raise CardsimError(f"No cards are passed in this deal, so leave out --{name}.")
    return read_cards(question.options[name], f"--{name}", rules.pack, range(size, size + 1))


def position(scenario: Scenario, question: Question) -> Position:
    """Seats are numbered from the first leader, unless --seat says where you are."""
    rules: BlackMariaRules = scenario.rules
    players, size, facts = rules.players, count(rules.pack) // rules.players, question.options
    number = _deals_before(rules, facts.get("passing"))
    deal = deal_of(rules, number, [])
    hand = read_cards(question.hand or "", "--hand", rules.pack, range(1, size + 1))
    passed, received = (_pass(rules, deal, question, name) for name in ("passed", "received"))
    if rules.pass_cards and deal.pass_step and question.so_far is None and not passed | received:
        return _passing(rules, question, number, hand)
    cards, rules_of_play, opener = cards_in_order(question.so_far), law_of(game, deal), lowest_club(deal)
    if deal.lowest_club_opens and not (cards[0] == opener if cards else holds(hand, opener)):
        raise CardsimError(
            f"Move 1 of --so-far must be the {card_name(opener)}, which leads to the first trick."
        )
    leader = deal.eldest
    if deal.lowest_club_opens:
        turns = tricks_before(rules_of_play, first_trick(only(players) - 1, 0), cards)[-1].seat
        leader = 0 if question.seat is None else (question.seat - turns) % players
    tricks = tricks_before(rules_of_play, first_trick(only(players) - 1, leader), cards)
    you = tricks[-1].seat
    if both := passed & (hand | received):
        raise CardsimError(
            f"--passed has {card_name(cards_in(both)[0])}, which is in --hand or --received too."
        )
    held = {receiver(deal, you): passed} | {you: received}
    hands = hands_that_fit(rules_of_play, tricks, cards, hand, rules.pack, size, held)
    known = [number, 1, passed, received, *_scores(rules, facts.get("scores"), you)]
    is_unsaid = rules.pass_cards and deal.pass_step and not passed
    remarks = ["Add --passed, since you know where those cards are."] if is_unsaid else []
    return Position(you, [card for each in hands for card in each], cards, known, passed, remarks=remarks)


def _thumbs(rules: BlackMariaRules) -> list[Thumb]:
    passing = [
        Thumb("Pass high cards, and not any cards", "high-cards", "random@pass"),
        Thumb("Pass the Q♠, K♠ and A♠ first, unless six lower spades guard them", "top-spades", "high-cards"),
        Thumb("Next, pass a short suit of high cards, to be rid of it", "void-suit", "top-spades"),
    ]
    playing = [
        Thumb("Play the highest card that loses the trick, and discard top spades first", "duck", "lowest"),
        Thumb("Lead spades to flush out the top ones; spend high cards on safe tricks", "counter", "duck"),
    ]
    if rules.moon:
        playing.append(Thumb("When one player has every point so far, take a heart", "defender", "counter"))
    if rules.jack:
        playing.append(Thumb("Keep the J♦ and the diamonds above it, to win it", "jack-chaser", "defender"))
    return passing + playing if rules.pass_cards else playing


def _twins(rules: BlackMariaRules) -> list[str]:
    """With nothing to stop, to chase or to play for, these play as another does."""
    reasons = {"defender": rules.moon, "jack-chaser": rules.jack, "match-player": rules.goal}
    return [name for name, reason in reasons.items() if not reason]


GAME.advice = Advice(
    first_moves,
    remarks_on_hand,
    adviser,
    position=position,
    facts={
        "passed": "With --so-far: the cards that you passed.",
        "received": "The cards that you were passed.",
        "passing": "Where the pass rotates, this deal's: left (default), right, across or none.",
        "scores": "In a match: your score, and then the others' from your left.",
    },
    needs_position=lambda rules: rules.goal > 0 or rules.pass_to == "rotate",
    heard={"play": Heard.PLAINLY, "pass": Heard.PLAINLY},
    reasons={
        "takes_queen": Reason("takes the Q♠ in {} of deals", False),
        "takes_king": Reason("takes the K♠ in {} of deals", False),
        "takes_ace": Reason("takes the A♠ in {} of deals", False),
        "takes_jack": Reason("takes the J♦ in {} of deals", True),
        "moon": Reason("shoots the moon in {} of deals", True),
        "no_trick": Reason("takes no trick in {} of deals", True),
    },
    points=lambda rules, turn, best, other: trick_points(turn, best, other, wants_tricks=False),
    thumbs=_thumbs,
)
GAME.league = League(twins=_twins)
