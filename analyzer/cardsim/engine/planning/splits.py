"""What `--by` names: a field of a view, or a function of one."""

import inspect
import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Any

from cardsim.compiler.views import leaves, shape_of
from cardsim.engine.planning import plugins
from cardsim.engine.planning.players import decision_of
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.values import dashed
from cardsim.inputs.workspace import located
from cardsim.model.cards import SUIT_NAMES, Card
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.scenario import Split
from cardsim.model.strategy import strategy_of

_PARTS: dict[str, Any] = {
    "rank": IntEnum("Rank", [("none", -1), ("no card", 0)]),
    "suit": IntEnum("Suit", ("none", *SUIT_NAMES), start=-1),
}


def _fields(decision: Decision) -> Iterator[tuple[str, str, type]]:
    """Each name that `--by` takes, with the expression that reads it and its kind."""
    for path, name, shape in leaves(shape_of(decision.view)):
        name = ".".join(map(dashed, name.split()))
        if shape.is_number or shape.kind is str:
            yield name, path, shape.kind
        if shape.kind is Card:
            yield from ((f"{name}.{part}", f"{path}.{part}", kind) for part, kind in _PARTS.items())


def _reader(path: str) -> Callable[[Any], Any]:
    scope: dict[str, Any] = {"__name__": __name__}
    exec(compile(f"def field(view): return {path}", __file__, "exec"), scope)
    reader: Callable[[Any], Any] = scope["field"]
    return reader


def _of_a_field(decisions: list[Decision], text: str) -> Split:
    """A field that several views have is the first decision's, unless the decision is named before it."""
    found = {
        prefix + name: (decision, path, kind)
        for decision in reversed(decisions)
        for name, path, kind in _fields(decision)
        for prefix in ("", f"{decision.name}.")
    }
    name = ".".join(map(dashed, text.split(".")))
    if name not in found:
        short = dict.fromkeys(name for each in decisions for name, _, _ in _fields(each))
        raise unknown("field for --by:", text, short)
    decision, path, kind = found[name]
    return Split(text, decision.number, _reader(path), object if kind is str else kind)


def read_split(game: Game[Any], rules: Any, by: Any) -> Split:
    """`by` is a field's name, `file.py:function`, or the function."""
    decisions, path = game.asked(rules), None
    if not decisions:
        raise CardsimError(f"{game.title} has no decisions, so there is no view for --by to read.")
    if callable(by):
        function = strategy_of(by)
    elif named := re.fullmatch(r"(.+\.py)(?::([\w-]+))?", str(by), re.I | re.S):
        path = located(named[1])
        function = plugins.from_file(path, named[2])[0]
    else:
        return _of_a_field(decisions, str(by))
    decision = decisions[0] if function.view is inspect.Parameter.empty else decision_of(game, function)
    if decision not in decisions:
        raise CardsimError(f"--by {function.name} reads '{decision.name}', which these rules never ask.")
    name = function.name.strip("<>").replace("-", "_")
    return Split(name, decision.number, function.function, path=path)
