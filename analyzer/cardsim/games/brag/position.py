"""Reading a question about the middle of the betting."""

import re

from cardsim.algorithms.advising.moves import read_move
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import Ask, replay
from cardsim.errors import CardsimError
from cardsim.games.brag.advice import cards_of
from cardsim.games.brag.game import LOOK
from cardsim.model.advice import Position
from cardsim.model.cards import PACK, cards_in
from cardsim.model.scenario import Question, Scenario

_MOVE = re.compile(r"(?:raises?|match(?:es)?|calls?|bets?)(?: (?:to|by))? \d+|[^\s,;]+")


def _next_ask(match: Match, answers: list[int]) -> Ask | None:
    """Whose turn it is, and what is legal, do not depend on the cards."""
    played = replay(match, 0, 0, answers=answers, stop=True)
    return None if played.is_over else played.asks[-1]


def position(scenario: Scenario, question: Question) -> Position:
    """The moves start on the dealer's left. A blind player stays so until `look` comes before a bet."""
    match, answers = Match(scenario), list[int]()
    for number, text in enumerate(_MOVE.findall((question.so_far or "").lower()), 1):
        word, ask = re.sub(r"(?<=ch)es\b|(?<=[a-z])s\b", "", text), _next_ask(match, answers)
        if ask and ask.decision is LOOK:
            answers.append(int(word == "look"))
            if word in LOOK.spellings:
                continue
            ask = _next_ask(match, answers)
        try:
            if ask is None:
                raise CardsimError("the betting is over by then.")
            answers.append(read_move(ask.decision, ask.view, word))
        except CardsimError as error:
            raise CardsimError(f"Move {number} of --so-far is impossible: {error}") from None
    if (ask := _next_ask(match, answers)) is None:
        raise CardsimError("Those moves end the betting, so you have no move to make.")
    if question.hand is None and (ask.decision is LOOK or ask.view.blind):
        return Position(ask.seat, cards_in(PACK), answers)
    hand = cards_of(question)
    if ask.decision is not LOOK and ask.view.blind:
        raise CardsimError("You have stayed blind, so you cannot know your cards. Leave out --hand.")
    rest = cards_in(PACK ^ hand)
    stack = [*rest[: 3 * ask.seat], *cards_in(hand), *rest[3 * ask.seat :]]
    if ask.decision is LOOK:
        answers.append(True)  # you know your hand, so you have looked
    return Position(ask.seat, stack, answers)
