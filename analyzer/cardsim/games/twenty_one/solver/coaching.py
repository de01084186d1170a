"""The coach of `cardsim play`: each move of a hand, by the exact solver."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cardsim.errors import CardsimError
from cardsim.games.twenty_one import casino_views as casino
from cardsim.games.twenty_one.decisions import banking, is_built_in, keeps_to_rule
from cardsim.games.twenty_one.round.bags import HI_LO, bag_of, how_many
from cardsim.games.twenty_one.solver.wording import move_name
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.views import Hand
from cardsim.model.advice import Ranking, Valued
from cardsim.model.cards import RANK_NAMES
from cardsim.model.estimate import Estimate
from cardsim.model.scenario import Question, Scenario, Solution

History = Sequence[tuple[Any, int | None]]
AFTER_A_SPLIT = 0.01  # the error allowed for valuing a split hand as a first one


def _values(bag: int) -> list[int]:
    return [value for value in VALUES for _ in range(how_many(bag, value))]


def _as_they_came(history: History) -> tuple[list[int], list[int]]:
    """The hand's cards in order, and the moves that drew those after the second."""
    view, cards, moves = history[-1][0], list[int](), list[int]()
    for earlier, move in reversed(history[:-1]):
        if view.cards > 2 and type(earlier) is type(view):
            cards, moves, view = [*_values(view.held - earlier.held), *cards], [move or 0, *moves], earlier
    return [*_values(view.held), *cards], moves


def _meets_the_equilibrium(scenario: Scenario) -> bool:
    return not keeps_to_rule(scenario.player) and is_built_in(banking(scenario.player), "equilibrium")


def _without_the_seen(scenario: Scenario, view: Any, shown: int) -> tuple[Any, str]:
    """From a shoe, the cards that have gone are left out, as a perfect memory would.

    The equilibrium would have to be solved again for every hand, so it keeps to the whole shoe.
    """
    rules, gone = scenario.rules, _values(view.seen - (bag_of(shown) if shown else 0))
    if gone and rules.packs and rules.in_sittings and not _meets_the_equilibrium(scenario):
        with suppress(CardsimError):  # too few are left for the solver
            before = rules.removed.split() if rules.removed != "none" else []
            names = [RANK_NAMES[13 if value == 10 else value] for value in gone]
            return rules.changed(
                {"removed": " ".join(before + _spread(names))}
            ), "without the cards that you have seen"
    return rules, "as if from a fresh shuffle"


def _spread(names: list[str]) -> list[str]:
    """A view does not tell the ten-cards apart, so they are taken from each rank in turn."""
    tens = names.count("K")
    return [name for name in names if name != "K"] + [("K", "Q", "J")[n % 3] for n in range(tens)]


def _reason(solution: Solution, best: str, other: str) -> str:
    ours, theirs = (solution.fields.get(name) for name in (best, other))
    if not (ours and theirs):
        return ""
    for name, verb, sign in ("bust", "goes bust", -1), ("win", "wins", 1):
        if sign * (ours[name] - theirs[name]) > 0.01 and (name == "win" or ours["win"] >= theirs["win"]):
            return f"to {best} {verb} {ours[name]:.0%} of the time, against {theirs[name]:.0%} if you {other}"
    if abs(ours["win"] - theirs["win"]) + abs(ours["loss"] - theirs["loss"]) < 0.01:
        return f"either wins {ours['win']:.0%} of the time and loses {ours['loss']:.0%}, so the stake decides"
    chances = (f"wins {each['win']:.0%} and loses {each['loss']:.0%}" for each in (ours, theirs))
    return f"to {best} {next(chances)} of the time, and to {other} {next(chances)}, for what each stakes"


def _of_a_hand(scenario: Scenario, history: History) -> Ranking:
    view, game, (cards, came_by) = history[-1][0], scenario.game, _as_they_came(history)
    shown, say = view.dealer if isinstance(view, casino.Hand) else view.banker, scenario.rules.say
    rules, shoe = _without_the_seen(scenario, view, shown)
    names = [RANK_NAMES[value] for value in cards]
    names[1] = "K" if cards[:2] == [10, 10] and not view.pair else names[1]
    options = {say("banker"): RANK_NAMES[shown]} if shown else {}
    banker = None if keeps_to_rule(scenario.player) else scenario.player
    solution = game.solver.solve(rules, Question(",".join(names), options=options, banker=banker))
    ways, way = solution.details["ways"], [say(move_name(move)) for move in came_by]
    found = next((each for each in ways if each["came_by"] == way), ways[0])
    worth, mix = found["moves"], found.get("mix", {})
    legal = {say(move_name(move)): move for move in game.decisions[0].moves(view)}
    # An equilibrium's own moves come first, and none of them is a mistake.
    ranked = sorted(legal.keys() & worth.keys(), key=lambda name: (-mix.get(name, 0), -worth[name], name))
    losses = {name: 0.0 if name in mix else max(worth[ranked[0]] - worth[name], 0.0) for name in ranked}
    stake, error = getattr(view, "first_stake", 0) or _bet(history), AFTER_A_SPLIT * bool(view.split)
    moves = [
        Valued(
            legal[name],
            name,
            Estimate(stake * worth[name]),
            Estimate(stake * losses[name], margin=stake * error),
            reason=_reason(solution, ranked[0], name),
        )
        for name in ranked
    ]
    split = " A hand from a split is valued as a first hand." * bool(view.split)
    asked = {"hand": ",".join(names), **options} | (
        {"removed": rules.removed} if rules is not scenario.rules else {}
    )
    by_stake = " The banker is taken to play as against the least stake." if mix and stake > 1 else ""
    return Ranking(moves, f"Calculated {shoe}, with best play from here on.{split}{by_stake}", question=asked)


def _bet(history: History) -> int:
    return next((move or 0 for view, move in reversed(history) if isinstance(view, casino.Bet)), 1)


def _of_insurance(scenario: Scenario, history: History) -> Ranking:
    view, shoe = history[-1][0], scenario.rules.shoe
    gone = _values(view.held + view.seen) if view.decks else []
    chance = (sum(shoe[9:]) - gone.count(10)) / (sum(shoe) - len(gone))
    worth = {0: 0.0, 1: _bet(history) * (3 * chance - 1) / 2}
    why = f"{chance:.0%} of the unseen cards are ten-cards, and insurance needs a third"
    moves = [
        Valued(move, ("no", "yes")[move], Estimate(value), Estimate(max(worth.values()) - value), reason=why)
        for move, value in sorted(worth.items(), key=lambda each: -each[1])
    ]
    return Ranking(moves, "Calculated from the cards that you have seen.")


def judge(scenario: Scenario, history: History) -> Ranking | None:
    """The moves of a hand, or insurance. Stakes and banking are not judged."""
    view = history[-1][0]
    if isinstance(view, casino.Insurance):
        return _of_insurance(scenario, history)
    with suppress(CardsimError):  # such as a banker whose play cannot be calculated
        return _of_a_hand(scenario, history) if isinstance(view, Hand | casino.Hand) else None
    return None


def running_count(rules: Any, view: Any) -> int | None:
    """By Hi-Lo, of every card that has been seen since the shuffle. None unless there is a shoe to count."""
    if not (rules.in_sittings and rules.packs and hasattr(view, "seen")):
        return None
    return int(sum(HI_LO[value - 1] for value in _values(view.seen + getattr(view, "held", 0))))
