"""What `solve` says of a banker who thinks: the equilibrium, or his best reply, with charts for a person."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.planning.players import read_player
from cardsim.errors import CardsimError
from cardsim.games.pontoon.game import GAME
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.twenty_one.cautions import in_a_hundred
from cardsim.games.twenty_one.charts import bank
from cardsim.games.twenty_one.charts.chart import CARDS, card_label
from cardsim.games.twenty_one.charts.write import chart_blocks, chart_csv
from cardsim.games.twenty_one.decisions import BANK
from cardsim.games.twenty_one.findings import best_play, caveats
from cardsim.games.twenty_one.findings.wording import kind_name, percent, signed
from cardsim.games.twenty_one.solver.chances import FIXED_BANKER, Banker
from cardsim.games.twenty_one.solver.charting import (
    Mix,
    NearestChart,
    best_bank_chart,
    nearest_chart,
)
from cardsim.games.twenty_one.solver.equilibrium import Equilibrium, equilibrium
from cardsim.games.twenty_one.solver.exact import Value, best_value, value_of
from cardsim.games.twenty_one.solver.play import Punter, best_punter
from cardsim.games.twenty_one.solver.players import banker_of, punter_of, tabulate_bank
from cardsim.games.twenty_one.solver.reply import best_reply
from cardsim.games.twenty_one.views import BUY_MAX, MOVES
from cardsim.model.blocks import Block, Bullets, Chart, Listing, Text
from cardsim.model.estimate import TOO_CLOSE, Estimate
from cardsim.model.player import Answer, Player
from cardsim.model.scenario import Exact, Question, Solution

_VARIED = 0.1  # a second move is worth a line of the chart if it is made this often
_WORTH_A_LINE = 0.002  # and if the hand comes in this share of rounds
_RARE = 0.005  # a share that would be shown as 0%
_BOTH_SIDES = {"strategy": "equilibrium", "bank": "equilibrium"}
_FAIR_THUMB = 0.03  # rules of thumb are given only under rules where they cost less than this a round
_THUMBS = {
    "banker: watchful": (
        "Banker (watchful): stick on 17. If the hand's last card was twisted, 16 will do against a 4 or less,"
        " and you need 18 against a 6 or more. A soft total needs two more. Twist against a trick, and on"
        " four soft cards."
    ),
    "punter: guarded": (
        "Punter (guarded): buy for the most whenever you cannot bust, and for a fifth card on 16 or less."
        " Stick on hard 15 with two cards, 16 with three and 18 with four; and on soft 19 with two."
    ),
}


def _outcome(rules: PontoonRules, value: Exact, for_banker: bool) -> str:
    edge = Estimate(value.figures["house_edge"], proved=value.figure_bounds.get("house_edge"))
    said = f"the house edge is {edge.text(percent=True, places=4)}"
    if edge.proved and not edge.is_clear:
        return f"{said}: {TOO_CLOSE}"
    who, wins = ("as banker you", edge.mean > 0) if for_banker else ("you", edge.mean < 0)
    amount = f"{abs(100 * edge.mean):.{min(edge.places(percent=True), 2)}f}"
    return f"{said}: {in_a_hundred(rules, who, wins, amount)}"


def _bankers(rules: PontoonRules, needed: Ints) -> dict[str, Banker]:
    """The bankers that a person could be, most elaborate first."""
    charted = tabulate_bank(Answer(BANK, bank.strategy_for(needed, "chart"), {}), rules)
    assert charted
    watchful = banker_of(rules, read_player(GAME, GAME.default_strategy, "watchful"))
    return {"his chart": charted, "watchful": watchful, "rule": FIXED_BANKER}


def _where(rules: PontoonRules) -> list[Block]:
    lone = "This is for one punter and a fresh shuffle. Simulate these rules for the whole table."
    return [Text(lone, aside=True)] if rules.players > 1 or rules.in_sittings else []


def reply_to(rules: PontoonRules, player: Player, question: Question) -> Solution:
    """The banker's best reply to one punter."""
    punter = punter_of(rules, player)
    reply, (needed, met) = best_reply(rules, punter), best_bank_chart(rules, punter)
    best = caveats.stated(rules, value_of(rules, punter, reply.banker), caveats.of_a_reply(reply.shortfall))
    values = {"best-reply": best}
    for name, banker in _bankers(rules, needed).items():
        values[name] = caveats.stated(rules, value_of(rules, punter, banker))
    rows = [
        (name, signed(-100 * each.mean, 2), f"{100 * (each.mean - best.mean):.2f}")
        for name, each in values.items()
    ]
    blocks: list[Block] = [
        Text(
            f"With the banker's best reply to {player.name(rules)},"
            f" {_outcome(rules, best, question.for_banker)}.",
            strong=True,
        ),
        *bank.bank_blocks(needed, met),
        Listing(("Banker", "Wins in 100 rounds", "Gives up"), rows, "What simpler banking gives up"),
        *_where(rules),
    ]
    if best.caveat:
        blocks.append(Text(best.caveat, aside=True))
    fields = {name: {"strategy": player.text, "bank": name} for name in values}
    return Solution(blocks, values, {"shortfall": reply.shortfall}, bank.bank_csv(needed), fields=fields)


def _disguises(rules: PontoonRules, mixes: list[Mix]) -> Iterator[Chart]:
    """The hands that are played in more than one way."""
    by_name = {}
    for kind, can_buy, often in mixes:
        if often.sum() > _WORTH_A_LINE and often.max() < (1 - _VARIED) * often.sum():
            barred = ", no buy" if rules.buys and not can_buy else ""
            by_name[kind_name(rules, kind) + barred] = often / often.sum()
    used = [move for move in range(MOVES) if any(each[move] >= _RARE for each in by_name.values())]
    cells = [
        [f"{each[move]:.0%}" if each[move] >= _RARE else "" for move in used] for each in by_name.values()
    ]
    if cells:
        columns = ["Buy 2" if move == BUY_MAX else rules.WORDS.move(move).capitalize() for move in used]
        yield Chart("Punter: where to vary your play", "Hand", "How often", list(by_name), columns, cells, {})


def _punters_charts(rules: PontoonRules, punter: Punter, nearest: NearestChart) -> list[Chart]:
    blocks = [replace(each, title=f"Punter: {each.title.lower()}") for each in chart_blocks(nearest.chart)]
    blocks += _disguises(rules, nearest.mixes)
    if len(punter.staking) > 1:
        cells = [[f"{punter.staking[rules.max_stake][card]:.0%}" for card in CARDS]]
        blocks.append(
            Chart(
                "Punter: how often to stake the most",
                "Stake",
                "First card",
                [str(rules.max_stake)],
                list(map(card_label, CARDS)),
                cells,
                {},
            )
        )
    return blocks


def _simpler(
    rules: PontoonRules, found: Equilibrium, punters: dict[str, Punter], bankers: dict[str, Banker]
) -> Iterator[tuple[str, str, Value, float]]:
    """Each side's simpler ways: their value against the equilibrium, and their mean against a best reply."""
    for name, banker in bankers.items():
        yield "Banker", name, value_of(rules, found.punter, banker), best_value(rules, banker).mean
    for name, punter in punters.items():
        worst = value_of(rules, punter, best_reply(rules, punter).banker)
        yield "Punter", name, value_of(rules, punter, found.reply.banker), worst.mean


def _proof(rules: PontoonRules, found: Equilibrium) -> str:
    said = [f"Exploitability is {percent(found.exploitability)} of a unit."]
    if rules.most_hands > 1:
        said.append(
            "After a split this banker goes by the pair alone, and the punter is ready for one who plays"
            " each hand apart. The bounds allow for that."
        )
    if found.reply.banker.levels is not None:
        said.append("The first stake is the least or the most, since one in between gains nothing.")
    return " ".join(said)


def _given_up(
    rules: PontoonRules,
    found: Equilibrium,
    value: Exact,
    punters: dict[str, Punter],
    needed: Ints,
    player: Player | None,
) -> Solution:
    """What each side's simpler ways cost, to the places that the game's value is known."""
    values, fields, rows = {}, {}, []
    places = min(Estimate(value.mean, proved=value.bounds).places(percent=True), 2)
    for side, name, met_well, worst in _simpler(rules, found, punters, _bankers(rules, needed)):
        sign, label = 100 if side == "Banker" else -100, f"{side.lower()}: {name}"
        own = "strategy" if side == "Punter" else "bank"
        values[label] = caveats.stated(rules, met_well)
        fields[label] = {**_BOTH_SIDES, own: name, "against_best_reply": worst}
        losses = (f"{sign * (each - value.mean):z.{places}f}" for each in (met_well.mean, worst))
        rows.append((f"{side}: {player.name(rules, name) if player else name}", *losses))
    heads = "Simpler play", "To the equilibrium", "To a best reply"
    return Solution(
        [Listing(heads, rows, "What it gives up, in units for 100 rounds")], values, fields=fields
    )


def _judged(rules: PontoonRules, banker: Banker, question: Question) -> Solution:
    """The mistakes of the strategy in question, against this banker."""
    player = question.player
    if player is None or player.text in ("optimal", "equilibrium"):
        return Solution([], {})
    found = best_play.judged(rules, banker, player, best_value(rules, banker).mean, question)
    return replace(found, fields={player.text: {"bank": "equilibrium"}})


def solve(rules: PontoonRules, question: Question) -> Solution:
    """The equilibrium, and what a person can keep of it."""
    found = equilibrium(rules, lambda share: question.progress(0.8 * share))
    banker = found.reply.banker
    value = caveats.stated(rules, value_of(rules, found.punter, banker))
    value = caveats.bounded(replace(value, caveat=_proof(rules, found)), found)
    nearest = nearest_chart(rules, found.punter, banker)
    punters_charts = _punters_charts(rules, found.punter, nearest)
    needed, met = best_bank_chart(rules, found.punter)
    bankers_charts = bank.bank_blocks(needed, met)
    punters = {
        "his chart": nearest.punter,
        "guarded": punter_of(rules, read_player(GAME, "guarded")),
        "best play against the rule": best_punter(rules, FIXED_BANKER),
    }
    own = _judged(rules, banker, question)
    if question.player and own.values:
        with suppress(CardsimError):  # a banker cannot reply to one who uses chance
            punters[question.player.text] = punter_of(rules, question.player)
    simpler = _given_up(rules, found, value, punters, needed, question.player)
    thumbs = [
        text for side, text in _THUMBS.items() if abs(simpler.values[side].mean - value.mean) < _FAIR_THUMB
    ]
    advice: list[Block] = [Text("Rules of thumb, made for British Pontoon:"), Bullets(thumbs)]
    blocks: list[Block] = [
        Text(f"With best play on both sides, {_outcome(rules, value, question.for_banker)}.", strong=True),
        *([*bankers_charts, *punters_charts] if question.for_banker else [*punters_charts, *bankers_charts]),
        *(advice if thumbs else []),
        *simpler.blocks,
        *own.blocks,
        *_where(rules),
        Text(value.caveat, aside=True),
    ]
    proof = {"exploitability": found.exploitability, "value_low": found.low, "value_high": found.high}
    return Solution(
        blocks,
        {"equilibrium": value, **simpler.values, **own.values},
        {**proof, **own.details},
        bank.bank_csv(needed) if question.for_banker else chart_csv(nearest.chart, rules.WORDS),
        fields={"equilibrium": _BOTH_SIDES | proof, **simpler.fields, **own.fields},
    )
