"""Playing for the jack of diamonds, and to the score of a match."""

from cardsim import strategy
from cardsim.cards import DIAMONDS, PACK, Cards, above, of_suit, only
from cardsim.games.black_maria import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Passing, Turn, penalty
from cardsim.games.tricks import score_of
from cardsim_strategies.black_maria.counting import still_to_come
from cardsim_strategies.black_maria.defending import defender
from cardsim_strategies.black_maria.passing import danger

JACK = only(JACK_OF_DIAMONDS)
CATCHERS = above(of_suit(PACK, DIAMONDS), JACK_OF_DIAMONDS)  # the cards that can take it


def without(turn: Turn, cards: int) -> Turn:
    """The turn as if these cards could not be played, unless there are no others."""
    legal = Cards(turn.legal & ~cards or turn.legal)
    return Turn(turn.hand, legal, turn.trick, turn.passed, turn.received, turn.deal, turn.history)


@strategy(name="jack-chaser")
def keep_the_catchers(passing: Passing) -> int:
    """Keep the J♦ and the diamonds above it, and play them only to win it. Otherwise as `danger+defender`."""
    spare = passing.hand & ~(JACK | CATCHERS) if passing.deal.jack else passing.hand
    return danger(Passing(Cards(spare), passing.number, passing.seat, passing.deal))


@strategy(name="jack-chaser")
def jack_chaser(turn: Turn) -> int:
    """Keep the J♦ and the diamonds above it, and play them only to win it. Otherwise as `danger+defender`."""
    trick, deal = turn.trick, turn.deal
    if not deal.jack or "JD" in trick.played & ~trick.cards:
        return defender(turn)
    winners, is_cheap = turn.legal & trick.beaters, penalty(deal, trick.cards) < -deal.jack
    if "JD" in trick.cards:
        return max(winners) if winners and is_cheap else defender(turn)
    if "JD" in winners and is_cheap and (trick.waiting == 1 or not still_to_come(turn) & CATCHERS):
        return JACK_OF_DIAMONDS
    return defender(without(turn, JACK | CATCHERS))


def standing(turn: Turn, seat: int) -> int:
    """A seat's score in the match, with what it has taken in this deal."""
    return turn.deal.scores[seat] + score_of(turn.trick, seat)


def would_lose_the_match(turn: Turn, points: int) -> bool:
    """Whether these points would put the trick's winner out while somebody is ahead of us."""
    trick, deal = turn.trick, turn.deal
    is_ended = standing(turn, trick.winner) + penalty(deal, trick.cards) + points >= deal.match_to
    is_behind = False
    for seat in range(deal.players):
        is_behind |= standing(turn, seat) < standing(turn, trick.seat)
    return is_ended and is_behind


@strategy
def match_player(turn: Turn) -> int:
    """As `jack-chaser`, but while behind in a match, hold back a Q♠ that would end it."""
    card = jack_chaser(turn)
    is_given_away = turn.deal.match_to > 0 and card not in turn.trick.beaters
    if is_given_away and card == QUEEN_OF_SPADES and would_lose_the_match(turn, turn.deal.queen):
        other = jack_chaser(without(turn, only(card)))
        return card if other in turn.trick.beaters else other
    return card
