"""Each command in two steps: planning, which refuses bad input, gives a function that does the work."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from cardsim.core.errors import CardsimError, notes
from cardsim.core.forecast import Forecast, forecasting
from cardsim.core.game import Game, Question, Scenario, Solution
from cardsim.core.players import check_player, read_player
from cardsim.core.registry import find_game
from cardsim.engine.execute import Outcome, execute
from cardsim.engine.league import plan_league
from cardsim.engine.options import Options
from cardsim.engine.study import Study, check_seat, plan, read_scenarios
from cardsim.engine.variants import Variant, read_variants
from cardsim.present.league import League
from cardsim.present.output import Output
from cardsim.present.pictures import check_plot
from cardsim.present.progress import progress_bar
from cardsim.present.results import Results
from cardsim.present.solved import Advice, Solved

Found = TypeVar("Found", bound=Output)

ADVICE_DEALS = 100_000


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a study. `results` holds what was finished."""

    def __init__(self, results: Output) -> None:
        super().__init__()
        self.results = results

    def __reduce__(self) -> tuple[Any, ...]:
        return Interrupted, (self.results,)


def carry_out(study: Study, options: Options, present: Callable[[Outcome], Found]) -> Found:
    """Play a study behind a progress bar."""
    with progress_bar(options.progress) as update:
        outcome = execute(study, options, update)
    if outcome.partial:
        raise Interrupted(present(outcome))
    return present(outcome)


def simulation(game: str, plot: str | None = None, **options: Any) -> Callable[[], Results]:
    """`cardsim GAME`."""
    played = find_game(game)
    given = Options.read(played, options)
    study = plan(read_scenarios(played, given), given)
    check_plot(study, plot, given.exact)
    return lambda: carry_out(study, given, Results)


def comparison(game: str, *variants: Any, **options: Any) -> Callable[[], Results]:
    """`cardsim compare`."""
    if not variants:
        raise CardsimError("Name the variants to compare: presets, rules files or key=value.")
    first = options.pop("rules", None)
    if first is None and len(variants) == 1 and not re.search(r"\d\.\.\d|,[^=]*$", str(variants[0])):
        first = next(iter(find_game(game).presets))
    return simulation(game, rules=[*([] if first is None else [first]), *variants], **options)


def league(game: str, **options: Any) -> Callable[[], League]:
    """`cardsim league`."""
    played = find_game(game)
    given = Options.read(played, options)
    if given.exact:
        raise CardsimError("A league is simulated. For exact values, repeat --strategy and add --exact.")
    study = plan_league(played, given)
    return lambda: carry_out(study, given, League)


def _question(game: Game[Any], given: Options, variant: Variant, **asked: Any) -> Question:
    if len(given.strategy) > 1:
        raise CardsimError("solve judges one strategy at a time.")
    player = read_player(game, given.strategy[0]) if given.strategy else None
    if player:
        check_player(game, player, variant.rules)
    check_seat(game, variant.rules, given.seat)
    return Question(player=player, seat=given.seat and given.seat - 1, **asked)


def _best_first(study: Study, given: Options) -> tuple[Scenario, ...]:
    """Rank the scenarios on other deals, so that the study can measure each against the likely best."""
    trial = replace(study, seed=-1 - study.seed, n=max(min(study.n, ADVICE_DEALS) // 4, 1), precision=None)
    outcome = carry_out(trial, Options(jobs=given.jobs, progress=given.progress), Results).outcome
    ranked = sorted(
        zip(study.scenarios, outcome.rows, strict=True), key=lambda pair: -pair[0].merit(pair[1].result.mean)
    )
    return tuple(scenario for scenario, _ in ranked)


def _advise(game: Game[Any], given: Options, question: Question) -> Advice:
    adviser = game.adviser(read_variants(game, given)[0].rules)
    given = replace(given, strategy=given.strategy or (adviser,), against=given.against or adviser)
    scenario, *others = read_scenarios(game, given)
    if others:
        raise CardsimError("A hand is played out under one set of rules at a time.")
    openings = game.openings(scenario.rules, question)
    scenarios = [replace(scenario, label=label, given=opening) for label, opening in openings.items()]
    study = plan(scenarios, given)
    if not (given.n or given.precision):
        study = replace(study, n=min(study.n, ADVICE_DEALS))
    study = replace(study, scenarios=_best_first(study, given))
    return carry_out(study, given, lambda outcome: Advice(outcome, question))


def _solution(game: Game[Any], variant: Variant, question: Question, with_bar: bool) -> Solution | None:
    forecast = Forecast()
    with progress_bar(with_bar) as update:

        def progress(share: float) -> None:
            update(share)
            forecast.update(share)

        return game.solve(variant.rules, replace(question, progress=progress))


def _solve(game: Game[Any], given: Options, questions: list[tuple[Variant, Question]]) -> Output:
    found: list[tuple[Variant, Solution]] = []
    for variant, question in forecasting(questions, "Solving every set of rules"):
        solution = _solution(game, variant, question, given.progress)
        if solution is None and question.hand is not None:
            return _advise(game, given, question)
        if solution is None:
            raise CardsimError(
                f"{game.title} cannot be solved under these rules. To improve a strategy, use cardsim tune."
                " In the trick games, --strategy search looks ahead, and solve --hand ranks one hand's moves."
            )
        if given.against:
            raise CardsimError("This is solved against best play, so --against has no use here.")
        found.append((variant, solution))
    if idle := [name for name in ("n", "precision", "cluster") if getattr(given, name)]:
        notes.warning(f"The solver does not play the trials of a study, so it makes no use of {idle[0]}.")
    return Solved(game, found, question.player.text if question.player else "")


def solution(game: str, hand: str | None = None, **options: Any) -> Callable[[], Output]:
    """`cardsim solve`."""
    played = find_game(game)
    extra = {
        name: str(value) for name in played.solve_options if (value := options.pop(name, None)) is not None
    }
    given = Options.read(played, options)
    variants = read_variants(played, given, played.solve_defaults if hand is None else {})
    asked = {"hand": None if hand is None else str(hand), "options": extra}
    questions = [(variant, _question(played, given, variant, **asked)) for variant in variants]
    return lambda: _solve(played, given, questions)
