"""Read `--hand`, `--so-far` and `--shown` in any game that deals to seats.

A question is refused if you could have seen anything that had to be made up.
"""

from collections.abc import Sequence

from cardsim.algorithms.advising.fitting import UNKNOWN, Reader, Unsaid, always_said, events_in, some_moves
from cardsim.engine.playing.replay import Ask
from cardsim.errors import CardsimError
from cardsim.inputs.values import counted
from cardsim.model import trace
from cardsim.model.advice import Position
from cardsim.model.scenario import Question, Scenario
from cardsim.model.table import NOBODY


def _reach_turn(reader: Reader, you: int | None) -> Ask:
    ask = reader.read_moves()
    if you is not None and you != ask.seat and not reader.fit(you):
        raise CardsimError(f"After those moves it is the turn of seat {ask.seat + 1}, not of seat {you + 1}.")
    return reader.turn() or ask


def _deal_hand(reader: Reader, you: int, hand: Sequence[int]) -> list[int]:
    """Pin the hand to your last places that the moves do not account for, and give all those places."""
    played, gone = reader.play(), reader.played_cards(you)
    events = events_in(played)
    dealt = [n for n, row in enumerate(events) if row[trace.KIND] == trace.CARD and row[trace.SEAT] == you]
    if hand and not dealt:
        raise CardsimError(
            f"{reader.match.game.title} has dealt seat {you + 1} no cards by then, so it takes no --hand."
            " A game names the seat with table.draw(seat) or table.hand(n, seat)."
        )
    held = []
    for place in dealt:
        if events[place][trace.VALUE] in gone:
            gone.remove(events[place][trace.VALUE])
        elif events[place][trace.GROUP] == events[dealt[-1]][trace.GROUP]:
            held.append(place)
    if len(hand) > len(held):
        raise CardsimError(f"You hold {counted(len(held), 'card')} by then, and --hand has {len(hand)}.")
    reader.pin(held[len(held) - len(hand) :], hand)
    return held


def _visible(reader: Reader, you: int) -> dict[int, list[int]]:
    """The events that were made up and that you can see, each as its row of the trace."""
    played, position = reader.play(), reader.position
    events, gone = events_in(played), reader.played_cards()
    return {
        place: row
        for place, row in enumerate(events)
        if place not in position.pinned_places
        and not (row[trace.KIND] == trace.CARD and row[trace.VALUE] in gone and row[trace.SEAT] != NOBODY)
        and reader.can_see(place, row[trace.OUT_OF], you)
    }


def _check_unsaid(reader: Reader, you: int) -> None:
    position, asks = reader.position, reader.play().asks
    for place in position.unsaid:
        answers = (
            [*position.answers[:place], move, *position.answers[place + 1 :]]
            for move in some_moves(asks[place])
        )
        if asks[place].seat == you or any(
            reader.told_apart((position._replace(answers=each) for each in answers), you)
        ):
            raise CardsimError(
                f"You can see move {place + 1} of --so-far, so write it in place of {UNKNOWN}."
            )


def _show(reader: Reader, you: int, held: Sequence[int], hand: Sequence[int]) -> list[tuple[int, list[int]]]:
    """Pin the other cards that you have seen, and give the place of each with what its name leaves open."""
    visible, text = _visible(reader, you), " ".join([reader.question.options.get("shown", ""), *reader.told])
    if any(row[trace.KIND] != trace.CARD for row in visible.values()):
        raise CardsimError(
            "You have seen rolls or shuffled items by then, which cannot be told. Use --deal and --my-moves."
        )
    if visible.keys() & held:
        raise CardsimError(
            f"You have seen {counted(len(held), 'card')} of your own by then. Name them all with --hand."
        )
    shown = reader.pack.read(text, "--shown", hand)
    if len(shown) != len(visible):
        raise CardsimError(
            f"Beside your hand and the moves, you have seen {counted(len(visible), 'card')} by then, and"
            f" {len(shown)} {'is' if len(shown) == 1 else 'are'} named. Give them, in order, with --shown."
        )
    reader.pin(list(visible), [card for card, _ in shown])
    return [(place, others) for place, (_, others) in zip(visible, shown, strict=True)]


def position(scenario: Scenario, question: Question, unsaid: Unsaid = always_said) -> Position:
    """The moves are everybody's, from the start. `--shown` has any other cards that you have seen."""
    reader = Reader(scenario, question, unsaid)
    named = reader.pack.read(question.hand or "", "--hand", ())
    hand, you = [card for card, _ in named], _reach_turn(reader, question.seat).seat
    held = _deal_hand(reader, you, hand)
    open_suits = [
        (place, others) for place, (_, others) in zip(reader.position.pinned_places, named, strict=True)
    ]
    _reach_turn(reader, you)
    for card in reader.played_cards(you):
        if card in hand and reader.pack.copies[card] == hand.count(card):
            raise CardsimError(
                f"You play the {reader.pack.name(card)} in --so-far, and it is still in your --hand."
            )
    open_suits += _show(reader, you, held, hand)
    ask = _reach_turn(reader, you)
    if _visible(reader, you):
        raise CardsimError("You have seen more by then than can be told. Use --deal and --my-moves.")
    for place, others in open_suits:
        if any(reader.told_apart((reader.with_value(place, each) for each in others), you, by_views=True)):
            raise CardsimError("Suits make a difference here, so give the suit of every card.")
    _check_unsaid(reader, you)
    own = reader.position.pinned_places[: len(hand)]
    is_all_dealt = len(reader.position.stack) == reader.pack.copies.total()
    if own and not is_all_dealt and not any(reader.can_see(place, 0, you) for place in own):
        raise CardsimError("You cannot have seen your cards by then. Leave out --hand.")
    return reader.position._replace(seat=you, moves_are_cards=reader.are_cards(ask))
