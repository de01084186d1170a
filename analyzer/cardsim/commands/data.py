"""`cardsim deals` and `cardsim decisions`: a row for each, to ask your own questions of."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from cardsim.commands.running import keeping_cautions
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import plan, read_scenarios
from cardsim.engine.running.job import Job, trials_in
from cardsim.errors import CardsimError
from cardsim.model.game import GameLike

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.results.data import Data

USUAL_N = 10_000
MOST_N = 10**9
_IDLE = ("precision", "exact", "show", "trials", "cluster", "checkpoint")


@keeping_cautions
def tabulation(kind: str, game: GameLike, **options: Any) -> "Callable[[], Data]":
    """Refuse bad input, and give the function that makes the table of this kind."""
    from cardsim.engine.watching.tables import Deals, Decisions, Needs
    from cardsim.results.data import Data

    played = find_game(game)
    given = Options.read(played, options, ["seats"])
    for name in (each for each in _IDLE if getattr(given, each)):
        raise CardsimError(f"cardsim {kind} has no use for --{name}.")
    if given.device == "gpu":
        raise CardsimError(f"cardsim {kind} has no use for --device gpu.")
    study = plan(read_scenarios(played, given), given, USUAL_N)
    if study.n > MOST_N:
        raise CardsimError(f"-n may be up to 1e9 for {kind}. For more, use --by.")
    if kind == "decisions" and not all(played.asked(each.rules) for each in study.scenarios):
        raise CardsimError(f"{played.title} has no decisions. Try: cardsim deals {played.typed_as}")

    def work() -> Data:
        lengths, maker = Job(study).lengths, partial(Deals, needs=Needs()) if kind == "deals" else Decisions
        rows = [
            maker(each, study.seed, trials_in(study.n, lengths[played.sittings.length(each.rules)]))
            for each in study.scenarios
        ]
        return Data(study, rows, given.progress)

    return work


def _frame(kind: str, game: GameLike, output: Any, **options: Any) -> Any:
    data = tabulation(kind, game, **options)()
    return data.table if output is None else data.save(output)


def deals(game: GameLike, strategy: Any = None, *, output: Any = None, **options: Any) -> "pd.DataFrame":
    """A row for each trial and seat played: `trial`, `seat`, `result`, the cards and each measure.

    With `output`, a .csv or .parquet file, the rows go there and nothing is given back.

    >>> deals("brag", n=10, seed=1).columns[:4].tolist()
    ['trial', 'seat', 'result', 'hand']
    """
    return _frame("deals", game, output, strategy=strategy, **options)  # type: ignore[no-any-return]


def decisions(game: GameLike, strategy: Any = None, *, output: Any = None, **options: Any) -> "pd.DataFrame":
    """A row for each decision of the strategy: its view, its `move` and the trial's `result`. See `deals`.

    >>> decisions("pontoon", stick=16, n=100, seed=1).query("total < 16")["move"].unique().tolist()
    ['twist']
    """
    return _frame("decisions", game, output, strategy=strategy, **options)  # type: ignore[no-any-return]
