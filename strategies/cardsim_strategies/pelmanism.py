"""Models of memory for Pelmanism, and a player who is crafty with theirs."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, Rng, Says, strategy
from cardsim.games.pelmanism import (
    MOST_CARDS,
    NOWHERE,
    STALL,
    TAKEN,
    UNSEEN,
    Layout,
    best_play,
    pays_to_waste,
)

Ints = NDArray[np.int64]

# `memory` holds some arrays with room for every position, and then single numbers.
RECALLED, FADES_AFTER, BY_KIND, NUMBERS = (index * MOST_CARDS for index in range(4))
NOTED, WASTED_ON, UNSEEN_THEN, MEMORY = range(NUMBERS, NUMBERS + 4)
NEVER = 1e18  # turns
LOG_OF_TWO = 0.6931471805599453
Rate = Annotated[float, Between(0, 1), Says("forgets {} a turn", lambda rules, rate: f"{100 * rate:g}%")]


@strategy
def perfect(layout: Layout) -> int:
    """Forgets nothing. Takes a known pair, or turns an unseen card and then its partner or another unseen."""
    return layout.match if layout.match != NOWHERE else layout.fresh


@strategy(name="random")
def any_card(layout: Layout, rng: Rng) -> int:
    """Turns any card that is face down."""
    while True:
        position = rng.integers(len(layout.kinds))
        if layout.kinds[position] != TAKEN and position != layout.first:
            return position


@strategy
def none(layout: Layout, rng: Rng) -> int:
    """Remembers nothing, and so plays as `random`."""
    return any_card(layout, rng)


def as_remembered(layout: Layout, memory: Ints, rng: Rng) -> Layout:
    """The layout as it seems to a player who recalls only the kinds at `memory[RECALLED:]`.

    Its `fresh` is a card taken at random from all those that they do not recall, or they would turn the same
    few cards for ever.
    """
    kinds = memory[RECALLED : RECALLED + len(layout.kinds)]
    for index in range(len(layout.unseen) - TAKEN):
        memory[BY_KIND + index] = NOWHERE
    match, forgotten = NOWHERE, 0
    for position, kind in enumerate(kinds):
        # UNSEEN and TAKEN have places by kind too, which spares a branch that could not be predicted.
        place = BY_KIND + (UNSEEN if position == layout.first else kind) - TAKEN
        match = position if (memory[place] != NOWHERE) & (kind >= 0) else match
        memory[place] = position
        forgotten += kind == UNSEEN
    if layout.first != NOWHERE:
        match = memory[BY_KIND + layout.kinds[layout.first] - TAKEN]

    fresh = NOWHERE
    while forgotten and (fresh == NOWHERE or kinds[fresh] != UNSEEN):
        fresh = rng.integers(len(kinds))
    first, _, _, turn, misses, lead, _, when, unseen = layout
    return Layout(first, match, fresh, turn, misses, lead, kinds, when, unseen)


@strategy(memory=MEMORY)
def recent(
    layout: Layout,
    rng: Rng,
    memory: Ints,
    cards: Annotated[int, Between(0, 2 * MOST_CARDS), Says("the last {} cards")] = 10,
) -> int:
    """Plays as `perfect`, but remembers only the last `cards` cards that anybody turned before this turn."""
    earliest = 2 * layout.turn - cards
    for position, kind in enumerate(layout.kinds):
        memory[RECALLED + position] = kind if (kind < 0) | (layout.when[position] >= earliest) else UNSEEN
    return perfect(as_remembered(layout, memory, rng))


def log_of_rest(chance: float) -> float:
    """The logarithm of `1 - chance`. Plain arithmetic gives the same digits on a GPU, and `math` does not."""
    halvings = 0
    while chance >= 0.5:
        chance, halvings = 2 * chance - 1, halvings + 1
    ratio, series = chance / (2 - chance), 0.0
    for power in range(33, 0, -2):  # the series for atanh, as far as a float can tell
        series = series * (ratio * ratio) + 1 / power
    return -2 * ratio * series - halvings * LOG_OF_TWO


def let_fade(layout: Layout, memory: Ints, rng: Rng, rate: float) -> None:
    """Recall what has not faded. How long a card will last is drawn once, each time that it is seen."""
    for position, kind in enumerate(layout.kinds):
        when = layout.when[position]
        if (when >= memory[NOTED]) & (kind >= 0):
            turns = log_of_rest(rng.random()) / log_of_rest(rate) if 0 < rate < 1 else (1 - rate) * NEVER
            memory[FADES_AFTER + position] = when // 2 + int(min(turns, NEVER))
        has_faded = (kind >= 0) & (memory[FADES_AFTER + position] < layout.turn)
        memory[RECALLED + position] = UNSEEN if has_faded else kind
    memory[NOTED] = 2 * layout.turn + (layout.first != NOWHERE)


@strategy(memory=MEMORY)
def fading(layout: Layout, rng: Rng, memory: Ints, rate: Rate = 0.05) -> int:
    """Plays as `perfect`, but after every turn forgets each card that it knows with a chance of `rate`."""
    let_fade(layout, memory, rng, rate)
    return perfect(as_remembered(layout, memory, rng))


def known_card(layout: Layout) -> int:
    """A card that has been seen, and is face down."""
    for position, kind in enumerate(layout.kinds):
        if kind >= 0 and position != layout.first:
            return position
    return NOWHERE


def with_craft(layout: Layout, unseen: Ints, memory: Ints, table: NDArray[np.float64], fight: bool) -> int:
    """As `perfect`, unless a known card is better than an unseen one."""
    if layout.match != NOWHERE:
        return layout.match
    if layout.first != NOWHERE:
        began_by_wasting = memory[WASTED_ON] == layout.turn + 1
        wastes = began_by_wasting or pays_to_waste(table, unseen, layout.kinds[layout.first])
    elif not pays_to_waste(table, unseen, NOWHERE):
        wastes = False
    else:
        is_stalemate = memory[UNSEEN_THEN] == unseen.sum()  # nothing has come to light since it last wasted
        wastes = not (fight and is_stalemate and layout.lead < 0)
        memory[WASTED_ON], memory[UNSEEN_THEN] = (layout.turn + 1) * wastes, unseen.sum()
    return known_card(layout) if wastes else layout.fresh


@strategy(memory=MEMORY, prepare=best_play)
def crafty(
    layout: Layout,
    rng: Rng,
    memory: Ints,
    table: NDArray[np.float64],
    rate: Rate = 0.0,
    fight: Annotated[
        bool, Says(value=lambda rules, fights: "fights on" if fights else "takes a stalemate")
    ] = False,
) -> int:
    """Wastes its second card, or a whole turn, on known cards when that gains pairs (Zwick and Paterson).

    It forgets at `rate`, as `fading` does. With `fight`, it breaks a stalemate that it would lose.
    """
    if rate == 0:
        position = with_craft(layout, layout.unseen, memory, table, fight)
        is_content = memory[WASTED_ON] == layout.turn + 1 and not (fight and layout.lead < 0)
        return STALL if is_content and layout.misses and layout.first == NOWHERE else position
    let_fade(layout, memory, rng, rate)
    seems = as_remembered(layout, memory, rng)
    unseen = memory[BY_KIND : BY_KIND + len(layout.unseen)]
    for kind, cards in enumerate(layout.unseen):
        unseen[kind] = cards
    for position, kind in enumerate(layout.kinds):
        if kind != seems.kinds[position]:
            unseen[kind] += 1
    return with_craft(seems, unseen, memory, table, fight)
