"""The `search` player."""

from cardsim import Rng, strategy
from cardsim.cards import count
from cardsim.games.black_maria import (
    JACK_OF_DIAMONDS,
    Passing,
    Turn,
    imagine,
    passing_imaginer,
    passing_playout,
    playout,
)
from cardsim_strategies.black_maria.counting import counter
from cardsim_strategies.black_maria.passing import TOP_SPADES, danger
from cardsim_strategies.tricks import MOVES, SEARCH_MEMORY, Memory, Playouts, distinct, list_moves, searcher

SPARE = 2  # the cards weighed beyond those that must be passed
HEAD_START = 60  # in points over all playouts, for the move that the policy would make

best_card = searcher(imagine, playout(counter), HEAD_START)
best_pass = searcher(passing_imaginer(danger), passing_playout(counter), HEAD_START)


@strategy(name="search", memory=SEARCH_MEMORY, slow=True)
def search_card(turn: Turn, rng: Rng, memory: Memory, playouts: Playouts = 160) -> int:
    """Imagine hidden hands that fit all that is known, play each move out on them, and take the best."""
    usual = counter(turn)
    special = TOP_SPADES & turn.deal.penalties | (turn.deal.jack != 0) << JACK_OF_DIAMONDS
    moves = list_moves(distinct(turn.legal, usual, turn.trick, special), usual, memory)
    return best_card(turn, moves, playouts, rng, memory)


def list_passes(passing: Passing, memory: Memory) -> int:
    """Write down every pass that can be made from the most dangerous few cards, and count them."""
    suspects = danger(Passing(passing.hand, passing.number + SPARE, passing.seat, passing.deal))
    memory[MOVES], cards, listed = danger(passing), suspects, 1
    while cards:
        if count(cards) == passing.number and cards != memory[MOVES]:
            memory[MOVES + listed] = cards
            listed += 1
        cards = (cards - 1) & suspects  # the next subset down
    return listed


@strategy(name="search", memory=SEARCH_MEMORY, slow=True)
def search_pass(passing: Passing, rng: Rng, memory: Memory, pass_playouts: Playouts = 500) -> int:
    """Imagine hidden hands that fit all that is known, play each move out on them, and take the best."""
    return best_pass(passing, list_passes(passing, memory), pass_playouts, rng, memory)
