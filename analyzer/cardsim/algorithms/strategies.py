"""The strategies that every game has, unless it has its own of the same name."""

from collections.abc import Callable
from functools import cache, partial
from typing import Annotated, Any

from cardsim.compiler.primitives.pointers import call_frame, ints_at, whole
from cardsim.compiler.primitives.rng import Floats, Ints, Rng
from cardsim.engine.charts.outline import finest, in_full
from cardsim.engine.charts.playing import player_of
from cardsim.engine.planning.players import read_player
from cardsim.errors import CardsimError
from cardsim.model import strategy
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.parts import lazy
from cardsim.model.player import Answer
from cardsim.model.strategy import Between, Strategy

EQUILIBRIUM, SEARCH = "equilibrium", "search"
PLAYOUTS = 1000
MOST_MOVES = 64  # that a search tries. Where there are more, so many are drawn
# The words of a room, through which the strategy calls `search.py`.
CODE, FRAME, SEAT, KEY, BUDGET, COUNT, CHOSEN, MOVES = range(8)
ROOM = MOVES + MOST_MOVES + 1


def _games_own(game: Game[Any], decision: Decision, rules: Any) -> Answer | None:
    return read_player(game, name).answers[decision] if (name := game.solver.best(rules)) else None


def _equilibrium(game: Game[Any], decision: Decision) -> Strategy:
    def table(rules: Any) -> Floats:
        from cardsim.algorithms.solving.equilibrium import equilibrium

        return equilibrium(game, rules).tables(decision.number)

    chart = finest(decision) if decision.moves or decision.coarse else in_full(decision)
    return Strategy(
        player_of(chart),
        EQUILIBRIUM,
        prepare=table,
        defers=True,
        stand_in=partial(_games_own, game, decision),
        is_solved=True,
        about="Best play when the others play their best too. It is worked out when first used, and kept.",
    )


def _add_move(room: Ints, move: int) -> None:
    for place in range(room[COUNT]):
        if room[MOVES + place] == move:
            return
    room[MOVES + room[COUNT]] = move
    room[COUNT] += 1


def _too_many(view: Any) -> Any:
    return range(MOST_MOVES + 1)


@cache
def _searcher(decision: Decision) -> Callable[..., int]:
    """The function that searches one decision."""
    moves, draw = decision.moves or _too_many, decision.draw

    def search(view: Any, rng: Rng, seat_state: Ints, playouts: int = PLAYOUTS) -> int:
        room, listed = ints_at(seat_state[strategy.ROOM], (ROOM,)), moves(view)
        room[SEAT], room[KEY], room[BUDGET], room[COUNT] = (
            seat_state[strategy.SEAT],
            rng.integers(1 << 31),
            playouts,
            0,
        )
        if len(listed) <= MOST_MOVES:
            for move in listed:
                _add_move(room, whole(move))
        else:
            for _ in range(MOST_MOVES):
                _add_move(room, whole(draw(view, rng)))
        if room[COUNT] == 1:
            return int(room[MOVES])
        call_frame(room[CODE], room[FRAME])
        return int(room[CHOSEN])

    search.__annotations__ |= {"view": decision.view, "playouts": Annotated[int, Between(8, 100_000)]}
    return search


def _search(decision: Decision) -> Strategy:
    about = "Imagines deals that fit all that it knows, plays each move out on them, and takes the best."
    return Strategy(
        _searcher(decision),
        SEARCH,
        slow=True,
        defers=True,
        rooms=lazy(__package__, "search:rooms"),
        about=about,
    )


def strategies_for(game: Game[Any]) -> dict[str, list[Strategy]]:
    """By name, with one for each decision."""
    own = {each.name for each in game.strategies}
    for name in {EQUILIBRIUM, SEARCH} & set(game.default_strategy.split("+")) - own:
        raise CardsimError(f"{name} is worked out from a game's default strategy, so it cannot be that.")
    found = {SEARCH: list(map(_search, game.decisions))}
    is_too_large = game.advice.thumbs is not None
    return (
        found
        if is_too_large
        else {EQUILIBRIUM: [_equilibrium(game, each) for each in game.decisions]} | found
    )
