"""`cardsim solve`: best play, or the first moves of one hand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from cardsim.algorithms.advising.coach import advised
from cardsim.algorithms.advising.reasons import reversal
from cardsim.commands.running import carry_out, keeping_cautions
from cardsim.engine.forecast import Forecast, forecasting
from cardsim.engine.planning.banks import names_own_bank, unnamed_banks
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import check_player, read_player
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import Study, check_seat, plan, read_scenarios, seated
from cardsim.engine.planning.variants import Variant, afresh, read_variants
from cardsim.errors import CardsimError, notes, unknown
from cardsim.model.blocks import Text
from cardsim.model.estimate import Estimate, critical_value
from cardsim.model.game import Game, GameLike
from cardsim.model.scenario import Question, Scenario, Solution
from cardsim.present.progress import progress_bar
from cardsim.results.output import Output
from cardsim.results.simulation import Results
from cardsim.results.solved import Advice, Solved

ADVICE_DEALS = 100_000
MID_GAME = ("so-far", "move", "deal", "my-moves")


def _question(game: Game[Any], given: Options, variant: Variant, lifelike: str, **asked: Any) -> Question:
    """`lifelike` is the bank to seat if the user has named none."""
    if len(given.strategy) > 1 or len(given.bank) > 1:
        raise CardsimError("solve judges one strategy at a time, against one bank.")
    player = read_player(game, given.strategy[0]) if given.strategy else None
    if player:
        check_player(game, player, variant.rules)
    check_seat(game, variant.rules, given.seat)
    # From the bank's side, the question is how best to bank.
    is_lifelike = bool(lifelike) and not given.for_banker and not (player and names_own_bank(game, player))
    banks = (lifelike,) if is_lifelike else given.bank
    banker = read_player(game, game.default_strategy, banks[0]) if banks else player
    if not (game.house and banker and banker.bank != game.house.default):
        banker = None
    seat = given.seat and given.seat - 1
    return Question(
        player=player, seat=seat, banker=banker, is_lifelike=is_lifelike, for_banker=given.for_banker, **asked
    )


def _best_first(study: Study, given: Options) -> tuple[Scenario, ...]:
    """Rank the scenarios on other deals, so that the study can measure each against the likely best."""
    trial = replace(study, seed=-1 - study.seed, n=max(min(study.n, ADVICE_DEALS) // 4, 1), precision=None)
    outcome = carry_out(
        trial, Options(jobs=given.jobs, device=given.device, progress=given.progress), Results
    ).outcome
    ranked = sorted(
        zip(study.scenarios, outcome.rows, strict=True), key=lambda pair: -pair[0].merit(pair[1].result.mean)
    )
    return tuple(scenario for scenario, _ in ranked)


def _reversals(study: Study, given: Options) -> Iterator[str]:
    """What is said of each other likely opponent against whom the study's first move is clearly not best."""
    game, favourite = study.game, study.scenarios[0]
    for name in game.advice.rivals:
        (table,) = read_scenarios(game, advised(game, replace(given, against=name)))
        others = tuple(replace(each, player=table.player, against=table.against) for each in study.scenarios)
        short = replace(study, scenarios=others, n=min(study.n, ADVICE_DEALS), precision=None)
        rows = carry_out(
            short, Options(jobs=given.jobs, device=given.device, progress=False), Results
        ).outcome.rows
        gains = [(row.delta or Estimate(0)).times(favourite.merit(1)) for row in rows]
        best = max(range(len(rows)), key=lambda place: gains[place].mean)
        if gains[best].mean > critical_value(short.n, len(rows) - 1) * gains[best].se:
            yield reversal(table, others[best].label, favourite.label, gains[best])


def _advise(game: Game[Any], given: Options, question: Question) -> Advice:
    if game.advice.first_moves is None:
        raise CardsimError(f"{game.title} has no hand to ask about under these rules.")
    scenario, *others = read_scenarios(game, advised(game, given))
    if others:
        raise CardsimError("A hand is played out under one set of rules at a time.")
    opening, decision, moves = game.advice.first_moves(scenario.rules, question)
    scenarios = [
        replace(scenario, label=label, opening=opening, first_move=(decision, move))
        for label, move in moves.items()
    ]
    study = plan(scenarios, given)
    if not (given.n or given.precision):
        study = replace(study, n=min(study.n, ADVICE_DEALS))
    study = replace(study, scenarios=_best_first(study, given))
    reversals = [] if given.against else list(_reversals(study, given))
    return carry_out(study, given, lambda outcome: Advice(outcome, question, reversals))


def _for_any_game(game: Game[Any], rules: Any, given: Options, question: Question) -> Solution:
    """The equilibrium, unless opponents are named or the game is too large for one."""
    from cardsim.algorithms.solving.equilibrium import TooLargeError
    from cardsim.commands import equilibrium, reply, thumbs

    why_not = ""
    if game.seats(rules) > 1 and game.asked(rules) and not given.against:
        try:
            if game.advice.thumbs is None:
                return equilibrium.solution(game, rules, question, given)
            why_not = f"{game.title} is too large for an equilibrium, so here are its rules of thumb."
        except TooLargeError as error:
            why_not = f"{error} So here is a reply to {game.default_strategy}, which others may exploit."
    if game.advice.thumbs:
        found = thumbs.crib_sheet(game, rules, given)
    else:
        player = question.player or read_player(game, game.default_strategy)
        against = read_player(game, given.against or game.default_strategy)
        found = reply.solution(seated(game, rules, player, against, given.seat), given, question.progress)
    if not why_not:
        return found
    fields = {label: dict(found.fields.get(label, {})) for label in found.values}
    for own in fields.values():
        own["assumption"] = " ".join(filter(None, [why_not, own.get("assumption")]))
    return replace(found, blocks=[found.blocks[0], Text(why_not), *found.blocks[1:]], fields=fields)


def _solution(game: Game[Any], given: Options, variant: Variant, question: Question) -> Solution | None:
    """By the game's own solver if it has one. None if it is a hand that must be played out."""
    forecast = Forecast()
    with progress_bar(given.progress) as update:

        def progress(share: float) -> None:
            update(share)
            forecast.update(share)

        question = replace(question, progress=progress)
        solution = game.solver.solve(variant.rules, question)
        if solution and given.against:
            raise CardsimError("This is solved against best play, so --against has no use here.")
        if solution or question.hand is not None:
            return solution
        return _for_any_game(game, variant.rules, given, question)


def _solve(game: Game[Any], given: Options, questions: list[tuple[Variant, Question]]) -> Output:
    found: list[tuple[Variant, Solution]] = []
    for variant, question in forecasting(questions, "Solving every set of rules"):
        if (solution := _solution(game, given, variant, question)) is None:
            return _advise(game, given, question)
        found.append((variant, solution))
    idle = [name for name in ("n", "precision", "cluster") if getattr(given, name)]
    idle += ["a GPU"] if given.device == "gpu" else []
    if idle and not any(solution.by_strategy for _, solution in found):
        notes.warning(f"The solver does not play the trials of a study, so it makes no use of {idle[0]}.")
    return Solved(game, found, [question for _, question in questions])


def _taken(options: dict[str, Any], names: Iterable[str]) -> dict[str, str]:
    """Take these options out, as text. A list of cards or scores may be given as one."""
    values = {name: options.pop(name.replace("-", "_"), options.pop(name, None)) for name in names}
    listed = {k: " ".join(map(str, v)) if isinstance(v, list | tuple) else v for k, v in values.items()}
    return {name: str(value) for name, value in listed.items() if value is not None}


@keeping_cautions
def solution(game: GameLike, hand: str | None = None, **options: Any) -> Callable[[], Output]:
    """`cardsim solve`."""
    played = find_game(game)
    advice = played.advice
    extra = _taken(options, [*advice.options, *advice.all_facts])
    own = _taken(options, MID_GAME)
    given = Options.read(played, options, ["seats"] if own else [])
    # Where there is no position to read, the solver values every move of a hand.
    is_listed = advice.judge and not advice.position and hand is not None and list(own) == ["move"]
    if is_listed and (move := own.pop("move")).lower() not in played.decisions[0].spellings:
        raise unknown("move", move, played.decisions[0].names)
    variants = read_variants(played, given, played.solver.defaults if hand is None and not own else {})
    variants = [replace(each, rules=afresh(played, each.rules, "solve")) for each in variants]
    asked = {"hand": None if hand is None else str(hand), "options": extra, "so_far": own.get("so-far")}
    questions = [
        (variant, _question(played, given, variant, banks.first, **asked))
        for variant, banks in zip(variants, unnamed_banks(played, given, variants, True), strict=True)
    ]
    is_general = not (advice.first_moves or advice.position or advice.judge)
    is_position = hand is not None and (is_general or advice.needs_position(variants[0].rules))
    if own or extra.keys() & advice.all_facts or is_position:
        from cardsim.commands import position

        return position.advice(played, given, questions[0][1], own | ({"hand": str(hand)} if hand else {}))
    return lambda: _solve(played, given, questions)
