"""For `--by`: each round goes in a group, by the key that a function makes of its first view of a decision.

A group has a cell of its own for the Result and for each figure, so the engine adds them up like any others.
"""

from typing import Any, NamedTuple

from cardsim.compiler.primitives.pointers import call, natural
from cardsim.compiler.primitives.rng import Ints, mix
from cardsim.model.tally import MOST_GROUPS

SLOTS = 512  # of the hash table
NOT_ASKED = 0  # the group of rounds without the decision. The others count on from it, as they are met
# The entries of `Groups.state`. KEYED is how many rounds of this trial have had a key.
CODE, DATA, CURRENT, LATEST, KEYED = range(5)
KEY, GROUP = range(2)  # the columns of `Groups.slots`
CELL = 2  # beside a figure's VALUE and WEIGHT when the last round ended


class Groups(NamedTuple):
    """The groups that a workspace has met."""

    decision: int
    first_cell: int  # of the first group
    state: Ints
    is_own: Ints  # [the seat under study, seat]: whether its views count
    figures: Ints  # [the Result or a figure, VALUE or WEIGHT or CELL]
    slots: Ints
    firsts: Ints  # [group]: the trial where it was first met, and `KEYED` then


def _group_of(groups: Groups, key: int, trial: int) -> int:
    """Once there are too many, the last takes all the rest."""
    slots, state, slot = groups.slots, groups.state, mix(key) & SLOTS - 1
    while slots[slot, GROUP] and slots[slot, KEY] != key:
        slot = slot + 1 & SLOTS - 1
    if not slots[slot, GROUP] and state[LATEST] <= MOST_GROUPS:
        state[LATEST] += 1
        group = natural(state[LATEST])
        slots[slot, KEY], slots[slot, GROUP] = key, group
        groups.firsts[group, 0], groups.firsts[group, 1] = trial, state[KEYED]
    return int(slots[slot, GROUP] or state[LATEST])


def note_view(groups: Groups | None, decision: int, you: int, seat: int, trial: int, view: Any) -> None:
    """Find this round's group, if this is the view that decides it."""
    if groups is not None and decision == groups.decision:
        state = groups.state
        if state[CURRENT] == NOT_ASKED and groups.is_own[natural(you), seat]:
            state[CURRENT] = _group_of(groups, call(state[CODE], view, 0, state[DATA]), trial)
            state[KEYED] += 1


def begin_trial(groups: Groups | None) -> None:
    """Its cells are all 0."""
    if groups is not None:
        groups.state[KEYED] = 0
        for figure in range(len(groups.figures)):
            groups.figures[figure, :CELL] = 0
