"""The log that a table can keep of its trials: what was dealt, asked and scored, as a run of words.

Each entry is a kind and two words. A kind of 0 or more is a cell, with its value and weight so far in the
trial. Tables of deals and decisions are read from it.
"""

from cardsim.compiler.primitives.rng import Ints

# The words at the start. From `WANTED` on there is one for each cell, which says whether to log it.
END, WANTS_CARDS, WANTED = range(3)
(
    DEALT,  # a seat, and a card
    DEALT_SET,  # a seat, and a set of cards
    SHUFFLED,
    ASKED,  # a decision's number, and how many words follow: the move, and then the view
    ROUND_ENDS,  # the trial, and the seat under study
) = range(-5, 0)
THE_BANK = -2  # as the seat that a card is dealt to


def write(log: Ints, word: int) -> None:
    """Add a word. A log that is too short still counts it, so that its reader knows."""
    if log[END] < len(log):
        log[log[END]] = word
    log[END] += 1


def enter(log: Ints, kind: int, first: int, second: int) -> None:
    """Add an entry."""
    end = log[END]
    if end + 3 <= len(log):
        log[end], log[end + 1], log[end + 2] = kind, first, second
    log[END] = end + 3
