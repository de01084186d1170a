"""`cardsim tune`: search for the best parameters, and score them on fresh deals."""

from collections.abc import Callable, Mapping
from typing import Any

from cardsim.commands.running import Interrupted, keeping_cautions
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.tuning.tuner import Tuner
from cardsim.errors import notes
from cardsim.inputs.values import dashed, parse_count, spell, split_settings
from cardsim.model.game import GameLike
from cardsim.present.progress import progress_bar
from cardsim.results.tuning import Tuning, options_for


def _settings(given: str | Mapping[str, Any] | None) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {dashed(name): spell(value) for name, value in given.items()}
    return split_settings(str(given)) if given else {}


def _carry_out(tuner: Tuner, given: Options) -> Tuning:
    try:
        with progress_bar(given.progress) as update:
            outcome = tuner.run(update)
    except KeyboardInterrupt:
        if tuner.search:
            text = options_for(tuner.search.scenario)
            notes.warning(f"PARTIAL RESULT, stopped early. The leader, not yet scored: {text}")
        raise
    assert tuner.search
    if outcome.partial:
        raise Interrupted(Tuning(outcome, tuner.search))
    return Tuning(outcome, tuner.search)


@keeping_cautions
def tuning(
    game: GameLike, budget: Any = None, start: Any = None, ranges: Any = None, **options: Any
) -> Callable[[], Tuning]:
    """Refuse bad input, and give the function that does the work of `tune`."""
    played = find_game(game)
    given = Options.read(played, options)
    plays = None if budget is None else parse_count(budget, "--budget")
    tuner = Tuner(played, given, plays, _settings(start), _settings(ranges))
    return lambda: _carry_out(tuner, given)


def tune(
    game: GameLike,
    strategy: Any = None,
    *,
    ranges: Mapping[str, Any] | None = None,
    start: str | Mapping[str, Any] | None = None,
    budget: float | str | None = None,
    **options: Any,
) -> Tuning:
    """Find the best parameters of a strategy, and score them on fresh deals beside the starting values.

    strategy: text or a function. Ranges in the text say what to search, and a single value is held.
    ranges: such as {"stick": "15..19"}, for a function, which has no text to hold them.
    start: the values to begin from and to compare with, if not the defaults.
    budget: how many deals the search may play, over all candidates. The default is 20 times `n`.
    options: those of `simulate`. `n` and `precision` apply to the scoring.
    """
    return tuning(game, budget, start, ranges, strategy=strategy, **options)()
