"""The general search, and the special methods that are kept beside it only while they are twice as quick."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import Ratio, Timer, c_round, ratio, scenario, timer
from cardsim import Coarse
from cardsim.algorithms.solving.learning import Budget, Learner
from cardsim.algorithms.strategies import SEARCH, strategies_for
from cardsim.engine.charts.outline import Outline
from cardsim.engine.planning.players import assemble, part_of, read_player
from cardsim.engine.playing.match import Match
from cardsim.games.chase_the_face.game import SWAP, Turn
from cardsim.games.chase_the_face.solver import sampled
from cardsim.games.chase_the_face.solver.chart import situation
from cardsim.model.scenario import Scenario

OH_HELL = Path(__file__).parents[1] / "examples" / "oh_hell.py"
DEALS = 20


def _searching(name: str, playouts: int, is_general: bool) -> Scenario:
    table = scenario(name, "random")
    game, settings = table.game, {"playouts": str(playouts)}
    general = assemble(
        game, [replace(part_of(game, SEARCH, strategies_for(game)[SEARCH]), settings=settings)]
    )
    own = general if is_general else read_player(game, f"{SEARCH}:playouts={playouts}")
    return replace(table, player=own, against=read_player(game, game.default_strategy))


def _deal(table: Scenario) -> Timer:
    match = Match(table)
    match.play(0, np.arange(1))
    return timer(lambda: match.play(1, np.arange(DEALS)), DEALS)


class _Chart(NamedTuple):
    """What Chase the Face's own chart goes by."""

    players: int
    place: int
    situation: int
    card: int


def _charted(turn: Turn) -> _Chart:
    seen = situation(turn.players, turn.place, turn.kings, turn.swapped)
    return _Chart(turn.players, turn.place, seen, 0 if turn.safe else int(turn.card))


def _chase() -> float:
    """The general learner is given the same chart to fill in, and as few deals as the solver samples."""
    table = scenario("chase-the-face", "shrewd", players=4, lives=1)
    chart = Outline(SWAP, Coarse(_Chart, _charted, ("keep", "swap"), lambda turn, choice: choice))

    def learn(deals: int = sum(sampled.STEPS)) -> None:
        learner = Learner(Match(table), [chart], 0, is_self_play=True, is_by_seat=False)
        learner.learn(Budget(deals, 10**12, 10**6), 1, lambda share: None)

    learn(100)
    return ratio(timer(learn), timer(lambda: sampled.equilibrium(table.rules)), 2)


def measure() -> Iterator[Ratio]:
    time = ratio(_deal(_searching(str(OH_HELL), 1000, True)), c_round, 3) / 1e6
    yield Ratio("`oh_hell.py`: one seat's deal by `search`, over 1e6 C rounds", time)
    for name, playouts in ("black-maria", 160), ("knock-out-whist", 800), ("karnoeffel", 600):
        general, own = (_deal(_searching(name, playouts, each)) for each in (True, False))
        yield Ratio(
            f"`{name}`: its own search's speed over the general one's", ratio(general, own, 3), at_least=2
        )
    yield Ratio(
        "`chase-the-face`: its sampled solver's speed over the general learner's", _chase(), at_least=2
    )
