"""Ways to bet at Brag."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, ForbiddenError, Rng, Says, strategy
from cardsim.cards import count
from cardsim.games.brag import (
    RETIRE,
    SEE,
    Blind,
    BragRules,
    HandClass,
    Opening,
    Turn,
    check_solvable,
    equilibrium_move,
    equilibrium_table,
    worst_hands,
)


def _hands_above(rules: BragRules, percentile: float) -> str:
    if percentile <= 0 or percentile >= 100:
        return "any hand" if percentile <= 0 else "no hand"
    (worst,) = worst_hands(rules, (percentile,))
    return f"{'a ' * worst.startswith(('pair', 'prial', 'run'))}{worst} or better"


def _best_hands(rules: BragRules, share: float) -> str:
    return _hands_above(rules, 100 - share)


def _class_or_better(rules: BragRules, least: HandClass) -> str:
    return "any hand" if least == HandClass.HIGH_CARD else f"a {_spelt(least).replace('-', ' ')} or better"


Percentile = Annotated[float, Between(0, 100)]
RaiseAbove = Annotated[Percentile, Says("raise with {}", _hands_above)]
StayAbove = Annotated[Percentile, Says("stay with {}", _hands_above)]
Chance = Annotated[float, Between(0, 1)]

LOOSE_RETIRING = 0.3  # how readily a loose player retires, where a careful one is 1


def _raise_by(turn: Turn, step: int) -> int:
    return min(turn.stake + step, turn.max_stake)


def _see_or_match(turn: Turn) -> int:
    return SEE if turn.may_see else turn.stake


@strategy(name="random")
def at_random(turn: Turn, rng: Rng) -> int:
    """Picks evenly among retiring, seeing and each stake that it may pay."""
    stakes = turn.max_stake - turn.stake + 1
    choice = rng.integers(stakes + 1 + turn.may_see)
    if choice < stakes:
        return turn.stake + choice
    return RETIRE if choice == stakes else SEE


def _spelt(hand_class: HandClass) -> str:
    return hand_class.name.lower().replace("_", "-")


def _check_classes(rules: BragRules, raise_with: HandClass, stay_with: HandClass) -> None:
    for name, chosen in (("raise-with", raise_with), ("stay-with", stay_with)):
        if chosen not in rules.classes:
            raise ForbiddenError(
                f"{name} cannot be '{_spelt(chosen)}': the {rules.ranking} ranking has no such class."
                f" Choose from: {', '.join(map(_spelt, rules.classes))}."
            )


@strategy(check=_check_classes)
def threshold(
    turn: Turn,
    raise_with: Annotated[HandClass, Says("raise with {}", _class_or_better)] = HandClass.PAIR,
    stay_with: Annotated[HandClass, Says("stay with {}", _class_or_better)] = HandClass.HIGH_CARD,
) -> int:
    """Stays with `stay-with`, and sees as soon as it may. Raises by 1 with `raise-with`."""
    if turn.hand_class < stay_with:
        return RETIRE
    return _raise_by(turn, 1) if turn.hand_class >= raise_with else _see_or_match(turn)


@strategy
def percentile(
    turn: Turn,
    raise_above: RaiseAbove = 97,
    stay_above: StayAbove = 80,
    step: Annotated[int, Between(1, 99), Says("raise by {}")] = 1,
) -> int:
    """Stays with `stay-above`, and sees as soon as it may. Raises by `step` with `raise-above`.

    Those two are percentages of all hands, which its own must beat.
    """
    if turn.percentile < stay_above:
        return RETIRE
    return _raise_by(turn, step) if turn.percentile >= raise_above else _see_or_match(turn)


@strategy
def bluffer(
    turn: Turn,
    rng: Rng,
    rate: Annotated[Chance, Says("bluff {} of the time", lambda rules, rate: f"{100 * rate:g}%")] = 0.1,
    turns: Annotated[int, Between(1, 20)] = 1,
    raise_above: RaiseAbove = 97,
    stay_above: StayAbove = 80,
) -> int:
    """Stays with `stay-above`, and raises with `raise-above`. If nobody has raised, it bluffs with `rate`
    of the hands that it would throw in.

    It keeps raising for so many `turns`, and then gives up.
    """
    if turn.percentile >= stay_above:
        return percentile(turn, raise_above, stay_above, 1)
    # Only a bluff keeps so poor a hand in after the first circuit.
    bluffing = (turn.stake == 1 and rng.random() < rate) if turn.circuit == 0 else turn.circuit < turns
    return _raise_by(turn, 1) if bluffing else RETIRE


@strategy
def slow_play(
    turn: Turn,
    wait: Annotated[int, Between(0, 20)] = 1,
    raise_above: RaiseAbove = 97,
    stay_above: StayAbove = 80,
) -> int:
    """Stays with `stay-above`. With `raise-above` it only matches at first, to keep the others in, and
    then raises to the limit.

    It does that after `wait` circuits.
    """
    if turn.percentile >= max(raise_above, stay_above) and turn.circuit < wait:
        return turn.stake
    return percentile(turn, raise_above, stay_above, turn.max_stake)


def _chance_of_best(turn: Turn, respect: float, doubt: float, answer: int) -> float:
    """The chance of beating everybody still in, were each to stake `answer` more.

    At a careful table, the more that a player has staked, the nearer the top their hand must be. At a loose
    one they may hold anything. `doubt` is the chance of a loose table before any betting: each stake makes
    that likelier, and each player who retires makes it less so.
    """
    better, starting_pool = 1 - turn.percentile / 100, turn.pool
    for bet in turn.bets:
        starting_pool -= bet * turn.price
    starting_pool = max(starting_pool, 1)
    careful, loose = 1 - doubt, doubt
    careful_and_beaten, loose_and_beaten = careful, loose
    for seat in range(turn.players):
        staked, is_in = answer, True
        for index in range(seat, len(turn.bets), turn.players):
            staked += turn.bets[index]
            is_in &= turn.bets[index] != RETIRE
        if not is_in:
            loose, loose_and_beaten = loose * LOOSE_RETIRING, loose_and_beaten * LOOSE_RETIRING
        elif seat != turn.seat and turn.blind_seats >> seat & 1:  # a blind bet says nothing of the hand
            careful_and_beaten, loose_and_beaten = (
                (1 - better) * careful_and_beaten,
                (1 - better) * loose_and_beaten,
            )
        elif seat != turn.seat:
            share = starting_pool / (starting_pool + respect * staked)
            careful *= share
            careful_and_beaten *= max(0.0, share - better)
            loose_and_beaten *= 1 - better
    return (careful_and_beaten + loose_and_beaten) / (careful + loose)


@strategy
def pot_odds(
    turn: Turn,
    respect: Annotated[float, Between(0, 5)] = 1.5,
    doubt: Chance = 0.15,
    margin: Annotated[float, Between(0, 3)] = 1,
    raise_above: Chance = 0.7,
    match_above: Chance = 0.6,
) -> int:
    """Judges its chance of holding the best hand from how many are still in, who has yet to speak, and
    what each has staked. It stays only when the pool repays the price, and raises when it would still
    expect to win if it were followed."""
    if turn.blind:
        return _see_or_match(turn)
    chance = _chance_of_best(turn, respect, doubt, 0)
    price = turn.see_cost if turn.may_see else turn.stake * turn.price
    if chance * (turn.pool + price) < margin * price:
        return RETIRE
    followed = _chance_of_best(turn, respect, doubt, turn.stake + 1)
    if followed >= raise_above:
        return _raise_by(turn, 1)
    return turn.stake if followed >= match_above else _see_or_match(turn)


@strategy
def sound(
    turn: Turn,
    opening: Annotated[
        Percentile, Says("open before two with {}", lambda rules, share: _best_hands(rules, share / 2))
    ] = 50,
    staying: Annotated[Percentile, Says("stay with {}", _best_hands)] = 10,
    defending: Annotated[Percentile, Says("see one rival with {}", _best_hands)] = 30,
    raising: Annotated[Percentile, Says("raise with {}", _best_hands)] = 2.5,
) -> int:
    """Rules of thumb from the equilibrium. Opens more loosely as fewer are to come. Then it raises with
    `raising`, stays with `staying`, and against one who has not raised sees with `defending`.

    Each parameter is a share of the best hands, in per cent. `opening` is divided by the players to come.
    """
    top, to_come = 100 - turn.percentile, turn.players - 1 - turn.seat
    if turn.blind:
        return _see_or_match(turn)
    if turn.circuit == 0 and turn.still_in == to_come + 1:
        return turn.stake if to_come == 1 or top <= opening / to_come else RETIRE
    if top <= raising:
        return _raise_by(turn, 1)
    if turn.still_in == 2 and turn.stake == 1:
        return turn.stake if top <= staying else _see_or_match(turn) if top <= defending else RETIRE
    return _see_or_match(turn) if top <= staying else RETIRE


@strategy(prepare=equilibrium_table, check=check_solvable)
def optimal(turn: Turn, rng: Rng, table: NDArray[np.float64]) -> int:
    """The equilibrium that `cardsim solve brag` finds, for two players only. It does not try to exploit
    anybody, and even a perfect opponent takes next to nothing from it."""
    return equilibrium_move(turn, table, rng.random())


@strategy(name="random")
def look_at_random(blind: Blind, rng: Rng) -> bool:
    """Any legal move, each as likely as the next."""
    return rng.integers(2) == 1


@strategy
def look_first(blind: Blind) -> bool:
    """Looks at once."""
    return True


@strategy
def stay_blind(
    blind: Blind,
    turns: Annotated[
        int, Between(0, 20), Says("look after {}", lambda rules, turns: f"{turns} turn{'s' * (turns != 1)}")
    ] = 1,
) -> bool:
    """Stays blind for `turns`, whatever the others do."""
    return blind.circuit >= turns


@strategy(name="pot-odds")
def look_when_it_is_dear(blind: Blind) -> bool:
    """Stays blind only against one blind player, and while half the pool repays a turn."""
    return blind.still_in > 2 or count(blind.blind_seats) < 2 or 2 * blind.stake > blind.pool


@strategy(name="pot-odds")
def open_low(opening: Opening) -> int:
    """Opens with the least, since that money goes in unseen."""
    return opening.least


@strategy
def open_with(opening: Opening, stake: Annotated[int, Between(1, 100), Says("open with {}")] = 100) -> int:
    """Opens with `stake`, or as near to that as the table allows."""
    return min(max(stake, opening.least), opening.max_stake)


@strategy(name="random")
def open_at_random(opening: Opening, rng: Rng) -> int:
    """Picks evenly among the stakes allowed."""
    return opening.least + rng.integers(opening.max_stake - opening.least + 1)
