"""A chart of views, laid out to be read."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from cardsim.algorithms.solving.reply import Reply
from cardsim.engine.charts import cells
from cardsim.engine.charts.outline import ANY, Mix, Outline, Policy, Spot, Words
from cardsim.model.blocks import Block, Chart, Text
from cardsim.model.scenario import Scenario
from cardsim.results import boundaries

MOST_ROWS = 120
MOST_WIDTH = 240  # letters in the cells of one row
MOST_COLUMNS = 32
SELDOM = 0.005  # a move that is made less often is left off


class _Field(NamedTuple):
    """One thing that a chart goes by."""

    name: str
    values: Sequence[Any]  # one for each line, by which they are sorted
    texts: Mapping[Any, str]


def _fields(outline: Outline, spots: Sequence[Spot], rules: Any, decisions: int) -> Iterator[_Field]:
    if any(spot.seat != ANY for spot in spots):
        seats = [spot.seat for spot in spots]
        yield _Field(
            "seat", seats, {seat: "any seat" if seat == ANY else f"seat {seat + 1}" for seat in seats}
        )
    headings = outline.coarse.headings(rules) if outline.coarse else {}
    columns = zip(*(outline.values(spot.words) for spot in spots), strict=True)
    for (_, name, shape), values in zip(outline.fields, columns, strict=True):
        texts = {
            each: headings[name][each] if name in headings else cells.field_text(shape, each)
            for each in values
        }
        yield _Field(name.replace("_", " "), values, texts)
    if any(spot.earlier is not None for spot in spots):
        turns = [
            "" if s.earlier is None else f"after {cells.turns_text(s.earlier, decisions > 1)}" for s in spots
        ]
        yield _Field("your earlier turns", turns, {each: each or "any" for each in turns})


def _move(outline: Outline, words: Words, choice: int) -> str:
    if outline.coarse or outline.decision.spell is str:
        return cells.choice_text(outline, words, choice)
    return outline.decision.spell(choice)


def _moves(outline: Outline, spots: Mapping[Spot, Mix]) -> dict[int, str]:
    met = {choice: spot.words for spot, mix in spots.items() for choice in mix}
    return {choice: _move(outline, met[choice], choice) for choice in sorted(met)}


def _title(outline: Outline, fields: Sequence[_Field], across: _Field | None = None) -> str:
    """A field that never varies goes in it."""
    fixed = (each for each in fields if each is not across and len(each.texts) == 1)
    only = "".join(f" With {each.name} {each.texts[each.values[0]]}." for each in fixed)
    return (outline.decision.question or f"{outline.decision.name.capitalize()}?") + only


def _cell(moves: Mapping[int, str], mix: Mix) -> str:
    made = sorted((each for each in mix if mix[each] >= SELDOM), key=lambda each: -mix[each]) or list(mix)
    return moves[made[0]] if len(made) == 1 else ", ".join(f"{moves[each]} {mix[each]:.0%}" for each in made)


def _across(fields: Sequence[_Field], width: int) -> _Field | None:
    """The field that leaves fewest rows. Of equals, the one with most values."""

    def rows(field: _Field) -> int:
        return len(set(zip(*(each.values for each in fields if each is not field), strict=True)))

    fitting = [each for each in fields if len(each.texts) <= min(MOST_COLUMNS, MOST_WIDTH // width)]
    return min(fitting, key=lambda each: (rows(each), -len(each.texts)), default=None)


def _chart(
    outline: Outline,
    spots: Mapping[Spot, Mix],
    close: Collection[Words],
    fields: Sequence[_Field],
    ending: str,
) -> Block | None:
    """None if it would be too long."""
    moves = _moves(outline, spots)
    texts = [_cell(moves, mix) + ("?" if spot.words in close else "") for spot, mix in spots.items()]
    across = _across(fields, max(map(len, texts)))
    down = [each for each in fields if each is not across and len(each.texts) > 1]
    places = {
        (tuple(each.values[line] for each in down), across.values[line] if across else 0): text
        for line, text in enumerate(texts)
    }
    rows, columns = sorted({row for row, _ in places}), sorted({column for _, column in places})
    if len(rows) > MOST_ROWS:
        return None
    return Chart(
        _title(outline, fields, across) + ending,
        ", ".join(each.name for each in down).capitalize(),
        across.name.capitalize() if across else "",
        [", ".join(f.texts[value] for f, value in zip(down, row, strict=True)) or "always" for row in rows],
        [across.texts[column] if across else "move" for column in columns],
        [[places.get((row, column), "") for column in columns] for row in rows],
        dict.fromkeys(moves.values(), ""),
    )


def _boundaries(
    outline: Outline, spots: Mapping[Spot, Mix], fields: Sequence[_Field], ending: str
) -> Iterator[Block]:
    """A decision that describes its views is taken to have them in order from worst to best."""
    names, varying, lines = (
        _moves(outline, spots),
        [each for each in fields if len(each.texts) > 1],
        list(spots),
    )
    moves = [names[max(mix, key=mix.__getitem__)] for mix in spots.values()]
    order, runs = boundaries.runs_of([each.values for each in varying], moves)
    is_own_view = not outline.coarse and len(fields) == len(outline.fields)
    is_described = outline.decision.describe is not repr and is_own_view and list(order) == sorted(order)

    def view(line: int) -> str:
        if is_described:
            return outline.decision.describe(outline.view(lines[line].words))
        return ", ".join(
            f"{each.name} {each.texts[each.values[line]]}" for each in map(varying.__getitem__, order)
        )

    title = _title(outline, fields) + (ending and f"{ending}.")
    yield from boundaries.told(title, runs, moves, view, "better" if is_described else "higher")
    if len(order) > 1 and len(runs) > 1 and not is_described:
        yield Text(
            f"Views go in order of {', then '.join(varying[each].name for each in order)}.", aside=True
        )
    if any(len(mix) > 1 for mix in spots.values()):
        yield Text(
            "Where play is mixed, that is the likeliest move. -o FILE.csv has the chances.", aside=True
        )


def charts(
    policy: Policy, rules: Any, close: Mapping[Outline, Collection[Words]], ending: str = ""
) -> Iterator[Block]:
    """A chart for each decision. `ending` follows each title."""
    for outline, spots in policy.items():
        fields = list(_fields(outline, list(spots), rules, len(policy)))
        may_fit = len(spots) <= MOST_ROWS * MOST_COLUMNS
        chart = _chart(outline, spots, close.get(outline, ()), fields, ending) if may_fit else None
        yield from [chart] if chart else _boundaries(outline, spots, fields, ending)


def left_out(reply: Reply, scenario: Scenario) -> list[str]:
    """A sentence for each decision that has no chart."""
    default = scenario.game.default_strategy
    return [f"One decision is left to {default}: {cause}." for cause in reply.left_out.values()]


def crib(reply: Reply, scenario: Scenario) -> Iterator[Block]:
    """A reply's charts, and how to read them."""
    rivals = (
        f" Against {scenario.against.name(scenario.rules)}" if scenario.game.seats(scenario.rules) > 1 else ""
    )
    yield from (blocks := list(charts(reply.policy, scenario.rules, reply.close, rivals)))
    yield from map(Text, left_out(reply, scenario))
    if not any(isinstance(each, Chart) for each in blocks):
        return
    close = "? marks a close call: another move may be as good. " if reply.close else ""
    blank = f"was seldom or never met, and is left to {scenario.game.default_strategy}"
    yield Text(
        f"{close}A blank {'cannot come, if you follow the chart' if reply.is_exact else blank}.", aside=True
    )
