"""The table at which a person plays, and the coach who judges their turns there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from cardsim.algorithms.advising import ranking
from cardsim.algorithms.advising.moment import Moment, moment_of
from cardsim.algorithms.advising.moves import legal_moves
from cardsim.algorithms.strategies import EQUILIBRIUM
from cardsim.compiler.views import Shape, leaves, shape_of
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.study import read_scenarios
from cardsim.engine.planning.variants import afresh, read_variants
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import Ask, Replay, replay
from cardsim.errors import CardsimError, caution
from cardsim.inputs.values import spell
from cardsim.model.advice import Ranking
from cardsim.model.cards import Card
from cardsim.model.game import Game
from cardsim.model.player import Player
from cardsim.model.scenario import Scenario
from cardsim.model.scene import Scene


class Turn(NamedTuple):
    """One of a person's turns, kept so that it can be judged later."""

    ask: Ask
    history: Sequence[tuple[Any, int | None]]  # their views and moves, with this view last
    moment: Moment | None
    scene: Scene
    lines: Sequence[str]  # all that they have been told


def _adviser(game: Game[Any], rules: Any) -> str:
    """Who plays well: as the game says, or else its default or, if that is random, its equilibrium."""
    from cardsim.algorithms.solving.equilibrium import is_small

    if named := game.advice.strategy(rules):
        return named
    return (
        EQUILIBRIUM if game.default_strategy == "random" and is_small(game, rules) else game.default_strategy
    )


def advised(game: Game[Any], given: Options) -> Options:
    """The options, with good play in every seat that they leave open."""
    adviser = _adviser(game, read_variants(game, given)[0].rules)
    against = given.against or (None if given.seats or game.banked else adviser)
    # A game's own equilibrium is seldom a good reply to anybody else, and may be slow to work out.
    own = game.default_strategy if game.advice.judge and against != adviser else adviser
    own = against if against == EQUILIBRIUM else own
    return replace(
        given, strategy=given.strategy or (() if own == game.default_strategy else (own,)), against=against
    )


def one_table(game: Game[Any], given: Options) -> Scenario:
    """The one scenario that advice, or a game, is about."""
    if given.for_banker and given.against and not given.strategy:  # a banker's opponents are all the punters
        given = replace(given, strategy=(given.against,), against=None)
    scenarios = read_scenarios(game, advised(game, given), teaches=True)
    if given.for_banker and game.house and scenarios[0].player.bank == game.house.default:
        if given.bank:
            raise CardsimError(f"A banker who plays {game.house.default} has no choices. Leave out --bank.")
        return one_table(game, replace(given, bank=(game.house.quick,)))
    if len(scenarios) > 1 and not given.seats:
        raise CardsimError("This takes one set of rules, and one strategy for each seat.")
    return replace(scenarios[0], rules=afresh(game, scenarios[0].rules, "The coach"))


def _text(value: Any, shape: Shape) -> str:
    if shape.kind is str:
        return str(value)
    if not shape.is_number:
        return (
            " ".join(_text(item, shape.items[0] if shape.items else Shape(int)) for item in value) or "none"
        )
    return spell(value)


def situation(ask: Ask) -> Scene:
    """What the player can see: as the game pictures or describes it, or else each field of the view."""
    if ask.decision.picture:
        return ask.decision.picture(ask.view)
    if ask.decision.describe is not repr:
        return [ask.decision.describe(ask.view)]
    fields = leaves(shape_of(ask.decision.view))
    values = ((name, eval(path, {"view": ask.view}), shape) for path, name, shape in fields)
    return [" · ".join(f"{name.replace('_', ' ')}: {_text(value, shape)}" for name, value, shape in values)]


def only_move(rules: Any, ask: Ask) -> int | None:
    """The move to make without asking, where there is no real choice."""
    moves = legal_moves(ask.decision, ask.view) if ask.decision.moves or ask.decision.answer is Card else []
    return moves[0] if len(moves) == 1 else ask.decision.automatic(rules, ask.view)


class Coach:
    """Plays a scenario's trials with a person in the seat under study, and ranks that person's moves."""

    def __init__(self, scenario: Scenario, seed: int, jobs: int) -> None:
        self.scenario, self.seed, self._jobs = scenario, seed, jobs
        self.game: Game[Any] = scenario.game
        self.match = Match(scenario)
        self._judge = ranking.judge_of(scenario)
        self._can_rank, self._has_excused = True, False

    def play(
        self,
        trial: int,
        person: Callable[[Replay], int],
        between_rounds: Callable[[Replay], None] = lambda played: None,
    ) -> Replay:
        """One trial, from its start."""
        return replay(self.match, self.seed, trial, person=person, between_rounds=between_rounds)

    def turn(self, played: Replay) -> Turn:
        """The turn at which a replay stands."""
        ask, story, moment = played.asks[-1], played.story, None
        history = [(each.view, each.answer) for each in played.asks if each.seat == ask.seat]
        scene = story.scene(ask.decision, ask.view) if story and story.scene else situation(ask)
        try:
            moment = None if self._judge else moment_of(played)
        except CardsimError as error:
            if not self._has_excused:
                self._has_excused = True
                caution(f"The coach will be silent for the rest of such a {self.scenario.unit}. {error}")
        return Turn(ask, history, moment, scene, played.lines[:])

    @cached_property
    def imagined(self) -> Scenario:
        """Who plays imagined deals. A quick strategy stands in for one that searches."""
        scenario = self.scenario
        quick = read_player(self.game, _adviser(self.game, scenario.rules))

        def player(real: Player) -> Player:
            return quick if any(each.strategy.slow for each in real.answers.values()) else real

        others = tuple(map(player, scenario.others))
        return replace(
            scenario, player=player(scenario.player), against=player(scenario.against), others=others
        )

    def rank(self, turn: Turn, own: int | None = None, budget: int = ranking.FOR_A_COACH) -> Ranking | None:
        """None where there is no telling."""
        if self._judge:
            return self._judge(self.scenario, turn.history)
        if not (self._can_rank and turn.moment):
            return None
        try:
            return ranking.rank(
                self.imagined, self.seed, turn.moment, budget=budget, jobs=self._jobs, own=own
            )
        except CardsimError as error:
            self._can_rank = False
            caution(f"The coach will be silent. {error}")
            return None
