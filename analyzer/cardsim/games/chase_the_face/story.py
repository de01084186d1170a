"""What `--show` says of a round. Narrators compile to nothing, so they may use any Python."""

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.chase_the_face.rules import lives_in_words
from cardsim.model.cards import KING, card_name, holds, rank_of
from cardsim.model.story import STORY, announce, announce_in_play, tell


@narrator
def tell_deal(seats: Ints, cards: Ints, living: int) -> None:
    """Who deals, and what."""
    dealt = ", ".join(f"{card_name(cards[place])} to seat {seats[place] + 1}" for place in range(living))
    tell("{:Seat} deals: {}.", seats[living - 1], dealt)
    announce_in_play("{:Seat} deals.", seats[living - 1])
    for place in range(living):
        if (story := STORY.get()) and seats[place] in story.ours:
            announce_in_play("You are dealt the {:card}.", cards[place])


@narrator
def tell_showdown(seats: Ints, cards: Ints, living: int) -> None:
    """Everybody's card, at the end of a round."""
    shown = ", ".join(f"seat {seats[place] + 1} {card_name(cards[place])}" for place in range(living))
    announce_in_play("  The cards are shown: {}.", shown)


@narrator
def tell_turn(seats: Ints, cards: Ints, living: int, place: int, swapped: int) -> None:
    """What a player has just done."""
    seat, held, beside = seats[place], cards[place], cards[place + 1]
    is_dealer = place == living - 1
    if holds(swapped, place):
        deed = (
            "gives up the {:card} and cuts the {:card}" if is_dealer else "swaps the {:card} for the {:card}"
        )
        tell("  {:Seat} " + deed + ".", seat, beside, held)
        announce_in_play("  {:Seat} {}.", seat, "cuts" if is_dealer else "swaps")
    elif rank_of(held) == KING:
        announce("  {:Seat} shows the {:card}.", seat, held)
    elif rank_of(beside) == KING and not is_dealer:
        tell("  {:Seat} must keep the {:card}, for a king is next.", seat, held)
        announce_in_play("  {:Seat} must keep, for a king is next.", seat)
    else:
        tell("  {:Seat} keeps the {:card}.", seat, held)
        announce_in_play("  {:Seat} keeps.", seat)


@narrator
def tell_loss(seat: int, card: int, lives: int) -> None:
    """Who has lost, and with what."""
    fate = f"has {lives_in_words(lives)} left" if lives else "is out"
    announce("  {:Seat} loses with the {:card}, and {}.", seat, card, fate)
