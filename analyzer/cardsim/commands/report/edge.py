"""Against a bank: the edge and the chart that achieves it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile

from cardsim.commands.report.draft import Draft
from cardsim.commands.report.sheet import volatility
from cardsim.commands.report.strongest import is_proved_best
from cardsim.engine.planning.banks import is_best_play, is_lifelike
from cardsim.engine.playing.whole_shoe import cards_in_shoe
from cardsim.engine.second_bank import with_second_bank
from cardsim.engine.statistics.rows import headline, titled
from cardsim.errors import CardsimError, caution
from cardsim.model.blocks import Block, Chart, Heading, Listing, Text
from cardsim.model.estimate import Estimate, Row
from cardsim.model.scenario import Question, Scenario, Solution
from cardsim.results.summary import figure_of, written
from cardsim.results.wording import against_whom, meaning_of

PLAINLY_WRONG = 4  # standard errors, which chance reaches once in 16,000 reports


def _sentence(draft: Draft, scenario: Scenario, row: Row) -> str:
    game, name = draft.game, scenario.player.name(scenario.rules)
    measure, value = headline(scenario, row)
    best = (is_best_play(scenario) and not row.trials and draft.has_solver) or is_proved_best(scenario)
    if scenario.for_banker:
        play = (
            f"Banking by {scenario.player.bank_name(scenario.rules)} against {'best play' if best else name}"
        )
    elif best:
        play = f"With best play{against_whom(scenario)}"
    else:
        play = f"Playing {name}" if game.decisions else "On this bet"
        play += against_whom(scenario)
    meaning = meaning_of(scenario, value)
    figure = f"{play}, the {measure.title.lower()} is {written(measure, value)}"
    return f"{figure}: {meaning}." if meaning else f"{figure}."


def _side_by_side(draft: Draft, rows: dict[str, Row]) -> Listing:
    game, rules = draft.game, draft.scenario.rules
    result = game.result(rules)
    lines = [
        [each.title, *(figure_of(row, each, row.figures.get(each.name)) for row in rows.values())]
        for each in (titled(draft.scenario, measure) for measure in game.measures(rules))
        if any(each.name in row.figures for row in rows.values())
    ]
    if (game.bank.side_bets or game.is_plain) and not cards_in_shoe(draft.scenario):
        edges = (row.figures[game.headline] for row in rows.values())
        lines.insert(
            1, ["Return to player", *(replace(each, mean=1 - each.mean).text(percent=True) for each in edges)]
        )
    lines.append([result.title, *(written(result, row.result) for row in rows.values())])
    swings = ("" if row.sd is None else f"{row.sd:.2f}" for row in rows.values())
    return Listing(["", *rows], [*lines, [f"Standard deviation of a {game.unit}", *swings]])


def agreement(exact: Estimate, simulated: Estimate) -> str:
    """Whether the simulation bears out the calculation, in words."""
    gap = abs(exact.mean - simulated.mean)
    if not simulated.se > 0:
        return "The simulation is too short to check the calculation."
    if gap <= simulated.margin:
        return "The two agree: the calculated result lies inside the simulation's 95% interval."
    apart = f"The two results are {gap / simulated.se:.1f} standard errors apart"
    if gap < PLAINLY_WRONG * simulated.se:
        return f"{apart}. One run in 20 falls outside its interval by chance; another seed will tell."
    said = f"{apart}, which is more than chance explains. Do not rely on either until the cause is found."
    caution(said)
    return said


def _against_the_default_bank(draft: Draft) -> Iterator[Block]:
    """Where the user named no bank, the edge against the default one comes second."""
    if not is_lifelike(draft.scenario):
        return
    scenario = with_second_bank(draft.scenario)
    (row,) = draft.evaluate("banker", [scenario])
    yield Text(
        f"{_sentence(draft, scenario, row)} A real banker has no fixed rule, so the rest of this report is"
        f" about one who chooses. For the other, add --bank {scenario.player.bank}."
    )


def edge(draft: Draft) -> Iterator[Block]:
    """The edge in a sentence, then exact and simulated side by side."""
    simulated, exact = draft.simulated.rows[0], draft.exact
    rows = {"Simulated": simulated}
    if exact:
        rows = {"Calculated" if exact.caveat else "Exact": exact} | rows
    draft.keep("edge", [draft.scenario] * len(rows), list(rows.values()))
    yield Heading("The edge")
    yield Text(_sentence(draft, draft.scenario, exact or simulated), strong=True)
    yield from _against_the_default_bank(draft)
    yield from map(Text, draft.game.words.assumptions(draft.scenario))
    if draft.scenario.for_banker:
        yield Text(f"The figures in this table are the {draft.game.words.player}'s.", aside=True)
    yield _side_by_side(draft, rows)
    if exact:
        yield Text(agreement(exact.result, simulated.result))
    elif draft.game.cut(draft.scenario.rules) and (fresh := draft.from_a_shuffle):
        yield Text(
            f"A pack that lasts is only simulated. From a fresh one, the house edge is {-fresh.mean:z.4%}."
        )
    else:
        yield Text("This play under these rules cannot be calculated exactly, so it is only simulated.")
    yield from (Text(f"Warning: {warning}") for warning in simulated.warnings)
    yield from draft.game.words.remarks(draft.scenario, simulated)
    if exact and exact.caveat:
        yield Text(exact.caveat, aside=True)
    yield Text(f"± gives the 95% interval, from {simulated.n:,} {draft.scenario.unit}s.", aside=True)


def _solution(draft: Draft) -> Solution | None:
    """Best play, with a verdict on the report's own strategy if the solver can give one."""
    player = draft.scenario.player
    banker = player if draft.bank_chooses else None
    question = Question(banker=banker, for_banker=draft.scenario.for_banker)
    for judged in [None] if is_best_play(draft.scenario) else [player, None]:
        with suppress(CardsimError):
            return draft.game.solver.solve(draft.scenario.rules, replace(question, player=judged))
    return None


def solved_charts(draft: Draft) -> list[Block]:
    """The solver's charts, and whatever it says after them."""
    solution = _solution(draft)
    blocks = dropwhile(lambda block: not isinstance(block, Chart), solution.blocks if solution else ())
    return [Heading(each.text, each.level + 1) if isinstance(each, Heading) else each for each in blocks]


def chart(draft: Draft) -> Iterator[Block]:
    """Best play against the bank."""
    if blocks := solved_charts(draft):
        yield Heading("How to play")
        if draft.game.sittings.length(draft.scenario.rules) > 1:
            yield Text(f"This section's figures are for a single {draft.scenario.unit} from a fresh shuffle.")
        yield from blocks


def at_a_casino(draft: Draft) -> Iterator[Block]:
    """What an analyst wants besides: the side bets, and the volatility."""
    if draft.game.bank.side_bets:
        yield from draft.game.bank.side_bets(draft.scenario.rules)
        yield from volatility(draft)
