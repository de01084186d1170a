"""A learnt chart, laid out to be read."""

from collections.abc import Iterator, Mapping
from typing import Any

from cardsim.compiler.views import Shape, shape_of
from cardsim.engine.planning.view_charts import Fields, field_text, outline
from cardsim.engine.solving.learning import Learnt
from cardsim.inputs.values import spell
from cardsim.model.blocks import Block, Chart, Text
from cardsim.model.decision import Decision
from cardsim.model.scenario import Scenario

MOST_ROWS = 80
MOST_COLUMNS = 32


def _view(shape: Shape, fields: Iterator[int]) -> Any:
    if not issubclass(shape.kind, tuple):
        return next(fields)
    items = [_view(item, fields) for item in shape.items]
    return tuple(items) if shape.kind is tuple else shape.kind(*items)


def move_names(decision: Decision, choices: Mapping[Fields, int]) -> dict[int, str]:
    """Each choice in a chart, as the chart's file spells it."""
    if decision.coarse:
        return dict(enumerate(decision.coarse.choices))
    views = {choice: _view(shape_of(decision.view), iter(fields)) for fields, choice in choices.items()}
    listed = outline(decision).choices
    return {
        choice: spell(next((move for move in listed(view) if move == choice), choice))
        for choice, view in sorted(views.items())
    }


def _chart(
    scenario: Scenario, decision: Decision, choices: Mapping[Fields, int], close: set[Fields]
) -> Block:
    """The field with most values goes across. One that never varies goes in the title."""
    names, kinds = outline(decision)[:2]
    values = [sorted({view[field] for view in choices}) for field in range(len(names))]
    fitting = [field for field in range(len(names)) if len(values[field]) <= MOST_COLUMNS]
    across = max(fitting, key=lambda field: len(values[field]), default=None)
    down = [field for field in range(len(names)) if field != across and len(values[field]) > 1]
    places = {(tuple(view[f] for f in down), 0 if across is None else view[across]): view for view in choices}
    rows = sorted({row for row, _ in places})
    columns = [0] if across is None else values[across]
    if len(rows) > MOST_ROWS:
        return Text(
            f"'{decision.name}' has {len(choices):,} views, too many to show. Save them with -o FILE.csv."
        )
    moves = move_names(decision, choices)
    if decision.spell is not str and not decision.coarse:
        moves = {choice: decision.spell(choice) for choice in moves}

    def cell(view: Fields | None) -> str:
        if view is None:
            return ""
        return moves[choices[view]] + ("?" if view in close else "")

    def text(field: int, value: int) -> str:
        return headings[names[field]][value] if names[field] in headings else field_text(kinds[field], value)

    headings = decision.coarse.headings(scenario.rules) if decision.coarse else {}
    fixed = [field for field in range(len(names)) if field != across and field not in down]
    only = "".join(f" With {names[field]} {text(field, values[field][0])}." for field in fixed)
    rivals = f" Against {scenario.against.text}" if scenario.game.seats(scenario.rules) > 1 else ""
    return Chart(
        (decision.question or f"{decision.name.capitalize()}?") + only + rivals,
        ", ".join(names[field] for field in down).replace("_", " ").capitalize(),
        "" if across is None else names[across].replace("_", " ").capitalize(),
        [", ".join(map(text, down, row)) or "always" for row in rows],
        ["move" if across is None else text(across, column) for column in columns],
        [[cell(places.get((row, column))) for column in columns] for row in rows],
        {name: "" for choice, name in moves.items() if choice in choices.values()},
    )


def left_out(learnt: Learnt, scenario: Scenario) -> list[str]:
    """A sentence for each decision that has no chart."""
    default = scenario.game.default_strategy
    return [f"One decision is left to {default}: {cause}." for cause in learnt.left_out.values()]


def crib(learnt: Learnt, scenario: Scenario) -> Iterator[Block]:
    """A chart for each decision, and how to read them."""
    default = scenario.game.default_strategy
    for decision, choices in learnt.policy.items():
        yield _chart(scenario, decision, choices, learnt.close[decision])
    yield from map(Text, left_out(learnt, scenario))
    close = "? marks a close call: another move may be as good. " if any(learnt.close.values()) else ""
    yield Text(f"{close}A blank was seldom or never met, and is left to {default}.", aside=True)
