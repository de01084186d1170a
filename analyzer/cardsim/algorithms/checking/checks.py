"""Each check takes a scenario, a seed and a number of trials, and says what it found."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cardsim.algorithms.checking.leaks import first_leak, shared_fields, sightings
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.plugins import installed
from cardsim.engine.planning.study import seated
from cardsim.engine.playing.enumeration import UnlistedChanceError
from cardsim.engine.playing.exact import Effort, TooManyDealsError, every_deal, seems_symmetric
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.runner import Runner
from cardsim.errors import CardsimError, ForbiddenError
from cardsim.model.packs import are_playing_cards
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally

MOST_COMPARED = 50_000_000  # deals, that are gone through with symmetry and without
IN_PYTHON = 50  # what is played in plain Python gets this many times fewer trials


class Finding(NamedTuple):
    """How a check came out. `passed` is None if nothing was tested."""

    passed: bool | None
    text: str


def _same(one: Tally, other: Tally) -> bool:
    return bool((one.sums == other.sums).all())


def _at_random(scenario: Scenario) -> Scenario:
    """Everybody plays at random, which reaches the corners that sensible play does not."""
    player = read_player(scenario.game, "random")
    return replace(scenario, player=player, against=player)


def _few(trials: int) -> int:
    return max(trials // IN_PYTHON, 2)


def _affordable(match: Match, trials: int) -> int:
    return _few(trials) if match.is_slow else trials


def legal(scenario: Scenario, seed: int, trials: int) -> Finding:
    """Every strategy answers legally, every deal ends, and every seat is scored."""
    game, scenarios = scenario.game, [scenario, _at_random(scenario)]
    for name, strategies in installed(game).items():
        if not any(each.slow or each.is_solved for each in strategies):
            with suppress(ForbiddenError):
                scenarios.append(
                    seated(game, scenario.rules, read_player(game, name), scenario.against, None)
                )
    for match in map(Match, scenarios):
        match.play(seed, np.arange(_affordable(match, trials), dtype=np.int64))
    names = ", ".join(dict.fromkeys(each.player.text for each in scenarios))
    moves = f", with legal moves from {names}" if game.decisions else ""
    return Finding(True, f"Every {game.unit} ended and was scored{moves}.")


def repeatable(scenario: Scenario, seed: int, trials: int) -> Finding:
    """A deal follows from its seed alone, whatever was played before it."""
    for match in Match(scenario), Match(_at_random(scenario)):
        order = np.arange(max(_affordable(match, trials), 2), dtype=np.int64)  # one deal has no other order
        forwards, backwards = match.play(seed, order), match.play(seed, order[::-1].copy())
        assert forwards.results is not None and backwards.results is not None
        if not (_same(forwards, backwards) and (forwards.results == backwards.results[::-1]).all()):
            return Finding(
                False, "The same deals in another order gave other results: one leaves something behind."
            )
    return Finding(True, "The same deals gave the same results in another order.")


def compiled(scenario: Scenario, seed: int, trials: int) -> Finding:
    """Compiled code, and any fast path, give just what plain Python does."""
    for each in scenario, _at_random(scenario):
        match = Match(each)
        if not match.compiles:
            return Finding(None, "The game cannot be compiled, so it runs slowly, in plain Python.")
        plain = match.play(seed, np.arange(_few(trials), dtype=np.int64), compiled=False)
        if not _same(plain, Runner([each]).play(seed, 0, _few(trials))[0]):
            return Finding(
                False,
                "Compiled code and plain Python gave different results. Look for a whole number that passes"
                " 2**63, a global that changes, or the order of a set.",
            )
    return Finding(True, "Compiled code and plain Python gave the same results.")


def secret(scenario: Scenario, seed: int, trials: int) -> Finding:
    """No view gives away a card that its player could not know."""
    if not scenario.game.asked(scenario.rules):
        return Finding(None, "The game has no decisions, so nobody has a view.")
    found = [
        each
        for match in (Match(scenario), Match(_at_random(scenario)))
        for each in sightings(match, seed, _few(trials) // 2)
    ]
    if leak := first_leak(found):
        return Finding(False, f"{leak} If the card is meant to be seen, call table.show(card) when it is.")
    if not found:
        return Finding(
            None,
            "No card was drawn from the table's pack, and only those can be changed to look for a leak.",
        )
    if not (tried := sum(each.could_leak for each in found)):
        return Finding(
            None,
            "No card that was changed had to be kept from a player who then had a view. Where one seat alone"
            " is asked, only a card given to table.hide can be tested.",
        )
    text = f"{tried:,} cards were changed, one at a time, and none was seen to leak."
    if shared := sorted(shared_fields(found)):
        text += f" Several players see one card through {', '.join(shared)}: make sure that is meant."
    if not scenario.game.seats(scenario.rules) > 1:
        text += " With one seat, only a card given to table.hide can be tested."
    return Finding(True, text)


def symmetric(scenario: Scenario, seed: int, trials: int) -> Finding:
    """Swapping two suits changes nothing, where the game says so."""
    if not scenario.game.symmetric_suits:
        return Finding(None, "The game does not declare symmetric_suits.")
    if not are_playing_cards(scenario.game.pack(scenario.rules)):
        return Finding(False, "The game declares symmetric_suits, and its pack has no suits.")
    denial = "The game declares symmetric_suits, but swapping suits changes its results"
    denial += f" when it is played by {scenario.player.text}." if scenario.game.decisions else "."
    try:
        if not seems_symmetric(scenario):
            return Finding(False, denial)
        whole, skipped = (
            every_deal(scenario, Effort(most=MOST_COMPARED, is_symmetric=each)) for each in (False, True)
        )
    except UnlistedChanceError:
        return Finding(None, "It can be tested only with a strategy that --exact can play.")
    except TooManyDealsError:
        return Finding(
            True, "Swapping suits changed nothing in many random deals. A very rare one could differ."
        )
    figures = [
        np.hstack([e.mean, e.sd or 0, *e.figures.values(), *map(np.ravel, e.breakdowns.values())])
        for e in (whole, skipped)
    ]
    if figures[0].shape != figures[1].shape or not np.allclose(figures[0], figures[1], rtol=1e-9, atol=1e-11):
        return Finding(False, denial)
    return Finding(True, "Going through every deal gave the same as skipping those that differ only by suit.")


Check = Callable[[Scenario, int, int], Finding]
CHECKS: dict[str, Check] = {each.__name__: each for each in (legal, repeatable, compiled, secret, symmetric)}


def outcome(check: Check, scenario: Scenario, seed: int, trials: int) -> Finding:
    """A check's finding. A mistake in the game fails it."""
    try:
        return check(scenario, seed, trials)
    except CardsimError as error:
        return Finding(False, str(error))
