"""`cardsim solve brag`: the equilibrium, how near perfect it is, and how near a given strategy comes."""

from dataclasses import dataclass
from typing import Any

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.brag import crib
from cardsim.games.brag.game import BragRules, ranking_of
from cardsim.games.brag.situations import Situation, common_situations, move_name
from cardsim.games.brag.solver.equilibrium import ITERATIONS, Equilibrium, check_solvable, equilibrium
from cardsim.games.brag.solver.judge import Judge, average
from cardsim.games.brag.solver.response import Progress, part_of
from cardsim.model.blocks import Block, Text
from cardsim.model.estimate import Estimate, rounded_up
from cardsim.model.scenario import Exact, Question, Solution

EXACT = "This is exact, over every pair of hands."


@dataclass(frozen=True)
class Solved:
    """An equilibrium, and the best response to it from each seat."""

    found: Equilibrium
    first_moves: dict[int, Floats]  # by the node of a first turn: [move, hand], the profit
    taken: list[float]  # a deal, by the response in each seat

    @property
    def exploitability(self) -> float:
        """What a perfect opponent takes a deal, as the deal alternates."""
        return max(0.0, sum(self.taken) / 2)

    def value(self, seat: int) -> float:
        """A seat's worth under perfect play, to within `exploitability`: the responses bracket it."""
        return (self.taken[seat] - self.taken[1 - seat]) / 2

    @property
    def bound(self) -> str:
        """The exploitability, rounded up to two figures."""
        return rounded_up(self.exploitability)

    @property
    def caveat(self) -> str:
        """What is approximated in a value."""
        return f"Approximate: within {self.bound} of the value under perfect play."


def solved(rules: BragRules, progress: Progress) -> Solved:
    """Solve the game, and measure the solution."""
    found = equilibrium(rules, part_of(progress, 0, 0.75))
    return Solved(found, *found.responses(part_of(progress, 0.75, 0.25)))


def _judged(rules: BragRules, question: Question, game: Solved, progress: Progress) -> Solution:
    assert question.player
    judge = Judge(rules, question.player, game.found.tree, game.found.hands)
    seats = [0, 1] if question.seat is None else [question.seat]
    verdicts = [
        judge.verdict(seat, part_of(progress, index / len(seats), 1 / len(seats)))
        for index, seat in enumerate(seats)
    ]
    taken, ceiling = average(verdicts)

    def text(estimate: Estimate) -> str:
        return estimate.text(signed=True, places=None if estimate.se else 4)

    if question.seat is None:
        first, dealer = (text(verdict.taken.times(-1)) for verdict in verdicts)
        context = f"It makes {first} a deal as first player and {dealer} as dealer."
    else:
        context = f"As {crib.SEATS[question.seat]}, best play would make {game.value(question.seat):+.3f}."
    caveat = (
        "It uses chance, so it was sampled: the opponent learnt from one sample, and the 95% interval is from"
        f" fresh ones. That tends to be low; the first sample tends to be high, and gave {ceiling:.4f}."
        if taken.se
        else ""
    )
    certainty = "Its use of chance made no difference in any sample." if judge.samples else EXACT
    amount = ("at least " if taken.se else "") + text(taken).lstrip("+")
    headline = f"A perfect opponent takes {amount} units a deal from {question.player.name(rules)}."
    return Solution(
        [
            Text(headline, strong=True),
            Text(f"{context} {caveat or certainty}"),
        ],
        {question.player.text: Exact(-taken.mean, se=taken.se, caveat=caveat)},
        {"perfect_opponent": {"takes": taken.mean, "se": taken.se, "in_sample": ceiling}},
    )


def _details(game: Solved, rules: BragRules, situations: list[Situation]) -> dict[str, Any]:
    names = crib.lowest_hands(game.found, ranking_of(rules))
    return {
        "exploitability": game.exploitability,
        "best_response_by_seat": game.taken,
        "iterations": ITERATIONS,
        "positions": len(game.found.tree.end),
        "buckets": [
            {"from": name, "hands": size} for name, size in zip(names, game.found.sizes.tolist(), strict=True)
        ],
        "situations": [
            {
                "stakes": list(each.stakes),
                "chances": {
                    move_name(move, each.stake): chances.round(4).tolist()
                    for move, chances in zip(each.moves, each.chances, strict=True)
                },
            }
            for each in situations
        ],
    }


def _findings(game: Solved, rules: BragRules, situations: list[Situation]) -> list[Block]:
    found = game.found
    return [
        Text(
            f"With best play the first player makes {game.value(0):+.3f} units a deal, and the dealer"
            f" {game.value(1):+.3f}.",
            strong=True,
        ),
        Text(
            f"Exploitability {game.bound} units a deal: that is the most that a perfect opponent can take"
            " from this strategy as the deal alternates, and the most by which those values can be off."
            " Play it with --players 2 --strategy optimal."
        ),
        *crib.charts(found, ranking_of(rules), situations),
        Text(
            "Read down a chart, to the first row that your hand reaches."
            " The charts are a summary: the exploitability is that of the full strategy.",
            aside=True,
        ),
        crib.habits(found, ranking_of(rules), situations),
        Text(
            "A bluff is a match or a raise with a hand no better than one that mostly retires there."
            " Four in five lie between the hands shown.",
            aside=True,
        ),
        *(crib.plot(found, ranking_of(rules), each) for each in crib.plotted(situations)),
    ]


def solve(rules: BragRules, question: Question) -> Solution:
    """Best play for two, and the verdict on the strategy in question."""
    check_solvable(rules)
    share = 0.6 if question.player else 1.0
    game = solved(rules, part_of(question.progress, 0, share))
    judging = part_of(question.progress, share, 1 - share)
    judged = _judged(rules, question, game, judging) if question.player else Solution([], {})
    situations = common_situations(game.found)
    seats = [0, 1] if question.seat is None else [question.seat]
    values = {crib.SEATS[seat]: Exact(game.value(seat), caveat=game.caveat) for seat in seats}
    return Solution(
        [*judged.blocks, *_findings(game, rules, situations)],
        {**values, **judged.values},
        {**_details(game, rules, situations), **judged.details},
        fields={next(iter(values)): {"exploitability": game.exploitability, "exploitability_is_exact": True}},
    )
