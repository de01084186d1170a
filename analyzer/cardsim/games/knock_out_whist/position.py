"""Reading a question about the middle of a hand."""

from cardsim.compiler.primitives.bits import count, lowest
from cardsim.errors import CardsimError, unknown
from cardsim.games.knock_out_whist import law
from cardsim.games.knock_out_whist.game import TRUMPS
from cardsim.games.knock_out_whist.views import Deal
from cardsim.games.tricks.asking import read_cards
from cardsim.games.tricks.position import cards_in_order, hands_that_fit, law_of, tricks_before
from cardsim.games.tricks.trick import NO_CARD, first_trick
from cardsim.model.advice import Position
from cardsim.model.cards import PACK, SUIT_NAMES, Card, cards_in, only, suit_of
from cardsim.model.scenario import Question, Scenario


def _trumps(question: Question, turned: int) -> int | None:
    if (text := question.options.get("trumps")) is None:
        return suit_of(lowest(turned)) if turned else None
    if (suit := TRUMPS.spellings.get(text.lower())) is None:
        raise unknown("suit for --trumps:", text, SUIT_NAMES)
    if turned and suit != suit_of(lowest(turned)):
        raise CardsimError("--turned makes another suit trumps than --trumps. Give just one of them.")
    return suit


def position(scenario: Scenario, question: Question) -> Position:
    """`--players` are those who are still in, and seat 1 led to the first trick."""
    rules, cards, facts = scenario.rules, cards_in_order(question.so_far), question.options
    hand = read_cards(question.hand or "", "--hand", PACK, range(1, rules.cards + 1))
    turned = read_cards(facts["turned"], "--turned", PACK, range(1, 2), hand) if "turned" in facts else 0
    size, trumps = count(hand) + len(cards) // rules.players, _trumps(question, turned)
    if size > rules.cards:
        raise CardsimError(
            f"That makes a hand of {size}, and the first has only {rules.cards}. Check --players."
        )
    may_name = rules.trumps == "chosen" and size < rules.cards
    if trumps is None and may_name and not cards:
        return Position(0, [*cards_in(hand), *cards_in(PACK ^ hand)], known=[size])
    if trumps is None:
        raise CardsimError("Say what trumps are, as in --trumps hearts or --turned 4H.")
    if turned and may_name:
        raise CardsimError(
            f"No card is turned up for a hand of {size}. Use --trumps, or --set trumps=turned."
        )
    play = law_of(law, Deal(size, trumps, Card(NO_CARD)))
    tricks = tricks_before(play, first_trick(only(rules.players) - 1, 0), cards)
    hands = hands_that_fit(play, tricks, cards, hand, PACK ^ turned, size, {})
    stack = [card for each in hands for card in each] + cards_in(turned)
    answers = cards if turned else [trumps, *cards]
    remarks = [f"All {rules.players} players are taken to be still in, with no dog."]
    return Position(tricks[-1].seat, stack, answers, [size, not turned], turned, remarks=remarks)
