"""Reading a question about the middle of a deal."""

from cardsim.compiler.primitives.bits import count
from cardsim.errors import CardsimError, unknown
from cardsim.games.black_maria import law
from cardsim.games.black_maria.game import deal_of
from cardsim.games.black_maria.rules import BlackMariaRules
from cardsim.games.black_maria.views import Deal, receiver
from cardsim.games.tricks.asking import read_cards
from cardsim.games.tricks.position import cards_in_order, hands_that_fit, law_of, tricks_before
from cardsim.games.tricks.trick import first_trick
from cardsim.inputs.values import whole_numbers
from cardsim.model.advice import Position
from cardsim.model.cards import card_name, cards_in, holds, only
from cardsim.model.scenario import Question, Scenario


def _deals_before(rules: BlackMariaRules, text: str | None) -> int:
    """A number of earlier deals that gives this direction, with seat 1 on the dealer's left."""
    if rules.pass_to != "rotate" and text is not None:
        raise CardsimError(f"--passing is for pass-to=rotate, and these rules always pass {rules.pass_to}.")
    names = ["left", "right", *["across"] * (rules.players % 2 == 0), "none"]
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
    size = rules.pass_cards * bool(deal.pass_step)
    if name in question.options and not size:
        raise CardsimError(f"No cards are passed in this deal, so leave out --{name}.")
    return (
        read_cards(question.options[name], f"--{name}", rules.pack, range(size, size + 1))
        if name in question.options
        else 0
    )


def position(scenario: Scenario, question: Question) -> Position:
    """Seats are numbered from the first leader, unless --seat says where you are."""
    rules: BlackMariaRules = scenario.rules
    players, size, facts = rules.players, count(rules.pack) // rules.players, question.options
    number = _deals_before(rules, facts.get("passing"))
    deal = deal_of(rules)._replace(pass_step=rules.pass_steps[number])
    hand = read_cards(question.hand or "", "--hand", rules.pack, range(1, size + 1))
    passed, received = (_pass(rules, deal, question, name) for name in ("passed", "received"))
    if rules.pass_cards and deal.pass_step and question.so_far is None and not passed | received:
        return _passing(rules, question, number, hand)
    cards, rules_of_play, opener = cards_in_order(question.so_far), law_of(law, deal), law.lowest_club(deal)
    if deal.lowest_club_opens and not (cards[0] == opener if cards else holds(hand, opener)):
        raise CardsimError(
            f"Move 1 of --so-far must be the {card_name(opener)}, which leads to the first trick."
        )
    leader = number % players if rules.goal else 0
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
    unsaid = ["Add --passed, since you know where those cards are."] * bool(
        rules.pass_cards and deal.pass_step and not passed
    )
    return Position(you, [card for each in hands for card in each], cards, known, passed, remarks=unsaid)
