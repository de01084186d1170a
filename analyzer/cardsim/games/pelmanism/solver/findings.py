"""What `cardsim solve pelmanism` says."""

from fractions import Fraction

from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.runner import sampled
from cardsim.games.pelmanism.game import PelmanismRules, kind_sizes
from cardsim.games.pelmanism.solver.exact import check_solvable, exact, mean_turns, style_of
from cardsim.games.pelmanism.solver.states import start_of
from cardsim.games.pelmanism.solver.tactics import tactics
from cardsim.model.blocks import Block, Chart, Listing, Text
from cardsim.model.estimate import Estimate, number
from cardsim.model.game import Game
from cardsim.model.player import Player
from cardsim.model.scenario import Exact, Question, Scenario, Solution

GAMES = 20_000  # played to value what cannot be calculated
MOST_CHARTED = 16  # pairs
MOST_IN_FRACTIONS = 13  # pairs: beyond this a fraction is too long to read
PLAINLY = "Take any pair that you know. Otherwise turn an unseen card, then its partner if known, or another."
LEGEND = {
    "2": "turn an unseen card and, if its partner is not known, another",
    "1": "turn an unseen card and, if its partner is not known, a known card",
    "0": "waste the turn on two known cards",
}


def _move(wastes: Floats, pairs: int, known: int) -> str:
    """How many unseen cards to be ready to turn."""
    if known > pairs:
        return ""
    if wastes[known, pairs - known, 0, 0, 0]:
        return "0"
    return "1" if known < pairs and wastes[known + 1, pairs - known - 1, 0, 0, 1] else "2"


def chart(wastes: Floats, kinds: int) -> Chart:
    """The best move, once no kind has more than two cards left."""
    pairs = range(1, min(kinds, MOST_CHARTED) + 1)
    known = range(pairs.stop)
    cells = [[_move(wastes, left, each) for each in known] for left in pairs]
    title = "When every card left has just one partner, and no pair is known"
    return Chart(
        title, "Pairs left", "Cards known", list(map(str, pairs)), list(map(str, known)), cells, LEGEND
    )


def _written(value: Fraction | float, signed: bool = False) -> str:
    decimal = number(float(value), 6, signed=signed)
    is_short = isinstance(value, Fraction) and 1 < value.denominator < 10**12
    return f"{value} = {decimal}" if is_short else decimal


def _value(game: Game[PelmanismRules], rules: PelmanismRules, player: Player, seat: int | None) -> Exact:
    """A player's Result against best play: calculated if it can be."""
    scenario = Scenario(game, rules, player, read_player(game, "crafty"), seat)
    return exact(scenario) if rules.players <= 2 and style_of(player) else sampled(scenario, GAMES)


def _text(value: Exact, percent: bool) -> str:
    return Estimate.from_trials(value.mean, value.se, GAMES).text(percent)


def _alone(game: Game[PelmanismRules], rules: PelmanismRules, question: Question) -> Solution:
    turns = mean_turns(kind_sizes(rules))
    blocks = [Text(f"With a perfect memory you need {_written(turns)} turns on average.", strong=True)]
    values = {"perfect": Exact(float(turns))}
    if question.player:
        judged = values[question.player.text] = _value(game, rules, question.player, None)
        blocks.append(Text(f"{question.player.name(rules)} needs {_text(judged, False)}.", strong=True))
    return Solution([*blocks, Text(PLAINLY)], values, {"turns": float(turns), "fraction": str(turns)})


def solve(game: Game[PelmanismRules], rules: PelmanismRules, question: Question) -> Solution:
    """The turns needed alone, or else the starter's lead and the tactics behind it."""
    check_solvable(rules)
    if rules.players == 1:
        return _alone(game, rules, question)
    sizes, players = tuple(kind_sizes(rules)), rules.players
    best = tactics(sizes, players)
    leads = (tactics(sizes, players, Fraction) if sum(sizes) <= 2 * MOST_IN_FRACTIONS else best).leads
    # A seat's lead over an equal share, as its lead over the average of the others.
    by_seat = [each * players / (players - 1) for each in leads[start_of(sizes)].tolist()]
    shares = [_value(game, rules, read_player(game, "crafty"), seat) for seat in range(players)]

    effect = "Starting helps" if by_seat[0] > 0 else "Starting hurts"
    how = "with best play" if players == 2 and max(sizes) == 2 else "between crafty players"
    finding = f"{effect}: {how} the starter's lead is {_written(by_seat[0], True)} pairs on average."
    blocks: list[Block] = [Text(finding, strong=True)]
    shown = range(players) if question.seat is None else [question.seat]
    values = {f"seat {seat + 1}": shares[seat] for seat in shown}
    if question.player:
        judged = values[question.player.text] = _value(game, rules, question.player, question.seat)
        blocks.append(
            Text(
                f"Against it, {question.player.name(rules)} wins {_text(judged, True)} of games.", strong=True
            )
        )
    rows = [
        [str(s + 1), number(float(by_seat[s]), 6, signed=True), _text(shares[s], True)]
        for s in range(players)
    ]
    blocks += [Listing(["Seat", "Lead in pairs", "Games won"], rows), chart(best.wastes, len(sizes))]
    blocks.append(Text(f"Until the chart applies: {PLAINLY[0].lower()}{PLAINLY[1:]}"))
    if stalemates := shares[0].figures.get("stalemates"):
        blocks.append(Text(f"In {stalemates:.2%} of games both players waste every turn, to a stalemate."))
    note = (
        "Players forget nothing, take every pair that they know, and play for the most pairs."
        + (" With more than two, nobody wastes a whole turn." if players > 2 else "")
        + (
            " With four cards of a kind a sacrifice can pay, and none is tried here."
            if max(sizes) > 2
            else ""
        )
        + " Play it with --strategy crafty."
    )
    details = {
        "starter_lead": float(by_seat[0]),
        "fraction": str(by_seat[0]) if leads is not best.leads else None,
    }
    return Solution([*blocks, Text(note, aside=True)], values, details)
