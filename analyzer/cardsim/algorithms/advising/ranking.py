"""The moves of a moment, each played out on the same imagined deals."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cardsim.algorithms.advising.moment import Moment
from cardsim.algorithms.advising.moves import legal_moves, usual_move
from cardsim.algorithms.advising.reasons import reason
from cardsim.algorithms.advising.worlds import STEPS_APART, STRAYS, Worlds, can_imagine
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.engine.playing.enumeration import UnlistedChanceError
from cardsim.engine.playing.exact import Effort, TooManyDealsError, deals_in, every_deal
from cardsim.engine.playing.match import Match
from cardsim.errors import CardsimError
from cardsim.model.advice import CHAINS, OF_ROW, Heard, Position, Ranking, Valued
from cardsim.model.cards import Cards
from cardsim.model.estimate import Estimate
from cardsim.model.measure import RESULT, first_cells
from cardsim.model.scenario import Scenario
from cardsim.model.tally import VALUE, WEIGHT

HEAT_CHAINS = 8
SETTLING = 800  # steps, before a chain's deals count
FOR_ADVICE = 40_000_000  # decisions, which take about a second
FOR_A_COACH = 5_000_000  # fewer, as somebody is waiting after every move
SLOWER = 300  # a strategy that searches, beside one that does not
SETTING_UP = 12  # what a trial costs before its first decision, in decisions
MOST_CALCULATED = 30_000_000  # deals, for all the moves together
MOST_RANKED = 64  # more moves than this go through a heat first
SHORTLIST = 8  # so many come out of it
FEWEST_IN_A_HEAT = 200  # deals for each move. With fewer, it has fewer moves
MOST_DEALS = 10_000_000
MOST_JOBS = 8


def _ratio(totals: Ints, scale: int) -> Estimate:
    """From each chain's VALUE and WEIGHT. Deals within a chain are alike, so the error is between chains."""
    values, weights = totals[:, VALUE] / scale, totals[:, WEIGHT]
    mean = float(values.sum() / weights.sum())
    se = float((values - mean * weights).std(ddof=1) / weights.mean() / len(totals) ** 0.5)
    return Estimate.from_trials(mean, se if se > 1e-12 else 0.0, len(totals))


def _figures(match: Match, totals: Ints) -> dict[str, Estimate]:
    found = {}
    for measure, cell in zip(match.measures, first_cells(match.measures), strict=False):
        if not measure.rows and (weight := int(totals[:, cell, WEIGHT].sum())):
            figure = _ratio(totals[:, cell], measure.scale)
            found[measure.name] = figure.as_chance(weight) if measure.is_chance else figure
        for place, row in enumerate(measure.rows if measure.how_often else (), cell):
            often = np.column_stack([totals[:, place, WEIGHT], totals[:, RESULT, WEIGHT]])
            found[f"{measure.name}{OF_ROW}{row}"] = _ratio(often, 1)
    return found


def assumptions(scenario: Scenario) -> str:
    """Who plays the imagined deals out, and what is read into their moves so far."""
    heard, others = set(scenario.game.advice.heard.values()), scenario.players[1:]
    own = scenario.player.name(scenario.rules)
    if scenario.game.seats(scenario.rules) == 1:
        return f"You go on as {own} would. Hidden cards fit all that you have seen."
    clues = "all that you have seen, given how they play"
    if Heard.TELLINGLY in heard:
        clues = f"their moves so far, though they may stray from that once in {STRAYS}"
    elif not heard:
        clues += f", from which they may stray once in {STRAYS}. A move that you could not see is hidden too"
    else:
        clues = "all that has been shown; nothing is read into which legal move anybody chose"
    rivals = ", ".join(each.name(scenario.rules) for each in others)
    said = f"The others play {rivals}, and you go on as {own} would. Hidden cards fit {clues}."
    return f"{said} Against other play, another move may be best."


def judge_of(scenario: Scenario) -> Callable[..., Ranking | None] | None:
    """What calculates the moves at this table, if they need not be sampled."""
    advice = scenario.game.advice
    return advice.judge if advice.judge and advice.can_judge(scenario) else None


class _Ranker:
    def __init__(self, match: Match, seed: int, moment: Moment, jobs: int, first: int) -> None:
        self.match, self.worlds = match, Worlds(match, seed, moment, min(jobs, MOST_JOBS))
        one = np.array([first], np.int64)
        start = self.worlds.asks(0, 0, one)
        self.step = (self.worlds.asks(16, 0, one) - start) / 16 + SETTING_UP
        self.deal = (self.worlds.asks(0, 1, np.repeat(one, 5)) - self.worlds.asks(0, 1, one)) / 4 + SETTING_UP

    def totals(self, stage: str, chains: int, budget: float, moves: Sequence[int], deals: int = 0) -> Ints:
        each = STEPS_APART * self.step + len(moves) * self.deal
        deals = -(-deals // chains) or max(int(budget / chains / each), 1)
        return self.worlds.totals(stage, chains, SETTLING, deals, np.array(moves, np.int64))

    def best_first(self, totals: Ints) -> Ints:
        return np.argsort(-self.match.scenario.merit(totals[:, :, RESULT, VALUE].sum(axis=0)), kind="stable")

    def shortlist(self, budget: float, moves: list[int], are_sets: bool) -> list[int]:
        """The first move, and those that do best in a heat. A short heat has only the sets most like it."""
        if are_sets and budget < FEWEST_IN_A_HEAT * len(moves) * self.deal:
            moves = [cards for cards in moves if (cards ^ moves[0]).bit_count() <= 2]
        order = self.best_first(self.totals("heat", HEAT_CHAINS, budget, moves))
        return [moves[0], *(moves[place] for place in order[:SHORTLIST])]


def _valued(match: Match, moment: Moment, moves: Sequence[int], totals: Ints) -> list[Valued]:
    scenario = match.scenario
    found = []
    for index, move in enumerate(moves):
        own, gaps = totals[:, index], totals[:, 0, RESULT].copy()
        gaps[:, VALUE] -= own[:, RESULT, VALUE]
        loss = _ratio(gaps, scenario.scale).times(scenario.merit(1))
        value = _ratio(own[:, RESULT], scenario.scale)
        found.append(Valued(move, moment.said(move), value, loss, _figures(match, own)))
    return _with_reasons(scenario, moment, found)


def _with_reasons(scenario: Scenario, moment: Moment, found: Sequence[Valued]) -> list[Valued]:
    (best, *others), view = found, moment.ask.view
    return [best, *(each._replace(reason=reason(scenario, best, each, view)) for each in others)]


def _calculated(scenario: Scenario, moment: Moment, jobs: int) -> Ranking | None:
    """For a lone player's first move, if he has named every card so far and few deals can follow."""
    position, (_, decision, view, _) = moment.position, moment.ask
    if not (position and position.is_whole and decision.moves) or moment.answers:
        return None
    if scenario.game.seats(scenario.rules) > 1 or len(position.pinned_places) < len(position.stack):
        return None
    opening = replace(scenario, seat=0, opening=Position(0, position.stack))
    moves = {
        move: replace(opening, first_move=(decision.number, move)) for move in legal_moves(decision, view)
    }
    try:
        if len(moves) > MOST_RANKED or sum(map(deals_in, moves.values())) > MOST_CALCULATED:
            return None
        means = {move: every_deal(each, Effort(jobs=jobs)).mean for move, each in moves.items()}
    except (UnlistedChanceError, TooManyDealsError):
        return None
    order = sorted(means, key=lambda move: -scenario.merit(means[move]))
    found = [
        Valued(move, moment.said(move), Estimate(means[move]), Estimate(abs(means[order[0]] - means[move])))
        for move in order
    ]
    own = scenario.player.name(scenario.rules)
    said = f"Calculated from every way that the cards can fall. In any later turn you play {own}."
    return Ranking(_with_reasons(scenario, moment, found), said)


def rank(
    scenario: Scenario,
    seed: int,
    moment: Moment,
    *,
    budget: int,
    jobs: int,
    own: int | None = None,
    deals: int = 0,
) -> Ranking:
    """Where the moves are many, a heat on other deals picks a few. `own` is always among them."""
    _, decision, view, _ = moment.ask
    match = Match(replace(scenario := scenario.without_search(), seat=moment.ask.seat))
    if calculated := _calculated(scenario, moment, jobs):
        return calculated
    if not can_imagine(match):
        raise CardsimError("Moves can be ranked only where the game and its strategies can be compiled.")
    if any(each.slow for bound in match.bound.values() for each in bound.strategies):
        budget //= SLOWER
    usual = usual_move(scenario, scenario.player, moment.ask)
    moves = list(dict.fromkeys([usual, *legal_moves(decision, view, Rng(np.array([seed], np.int64)))]))
    ranker = _Ranker(match, seed, moment, jobs, usual)
    if len(moves) > MOST_RANKED:
        moves, budget = ranker.shortlist(budget / 2, moves, decision.answer is Cards), budget // 2
    moves = list(dict.fromkeys([*moves, usual if own is None else own]))
    totals = ranker.totals("final", CHAINS, budget, moves, deals)
    order, played = ranker.best_first(totals), int(totals[:, 0, RESULT, WEIGHT].sum())
    valued = _valued(match, moment, [moves[place] for place in order], totals[:, order])
    return Ranking(valued, assumptions(scenario), played)
