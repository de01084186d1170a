"""What `cardsim solve pontoon` says: best play with its edge and chart, and a strategy's mistakes."""

import math
from dataclasses import replace

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.errors import CardsimError
from cardsim.games.twenty_one.charts.casino import casino_blocks
from cardsim.games.twenty_one.charts.chart import CARDS, card_label
from cardsim.games.twenty_one.charts.write import chart_blocks, chart_csv
from cardsim.games.twenty_one.decisions import banking, is_built_in, playing, staking
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver import caveats
from cardsim.games.twenty_one.solver.advice import advise
from cardsim.games.twenty_one.solver.banking import FIXED_BANKER, Banker
from cardsim.games.twenty_one.solver.best import best_against
from cardsim.games.twenty_one.solver.chances import Problem
from cardsim.games.twenty_one.solver.charting import best_chart
from cardsim.games.twenty_one.solver.exact import insurance_worth, value_of
from cardsim.games.twenty_one.solver.mistakes import Mistake, exceptions, mistakes
from cardsim.games.twenty_one.solver.mixed import TABLES, average_mistakes
from cardsim.games.twenty_one.solver.outlook import bankers_ends
from cardsim.games.twenty_one.solver.pack import shoe_of
from cardsim.games.twenty_one.solver.players import banker_of, play_of, punter_of
from cardsim.games.twenty_one.solver.punter import Punter, best_punter, punter_by
from cardsim.games.twenty_one.solver.wording import percent, said, signed
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.estimate import Estimate
from cardsim.model.player import Player
from cardsim.model.scenario import Exact, Question, Solution

_MISTAKES_SHOWN = 12


def _stakes_vary(rules: TwentyOneRules) -> bool:
    return rules.max_stake > 1 and not rules.IS_CASINO


def _edge(value: Exact) -> str:
    edge = value.figures["house_edge"]
    return f"the house edge is {signed(100 * edge).removeprefix('+')}%"


def _headline(rules: TwentyOneRules, best: Exact) -> str:
    edge = best.figures["house_edge"]
    where = "in a round from a fresh shuffle, " if rules.in_sittings else ""
    words = f"With best play, {where}{_edge(best)}: you {'win' if edge < 0 else 'lose'}"
    words += f" about {abs(100 * edge):.2f} for every 100 first staked."
    return words + (f" The profit per round is {signed(best.mean)} units." if _stakes_vary(rules) else "")


def _first_cards(rules: TwentyOneRules, banker: Banker) -> tuple[Listing, dict[str, dict[str, float]]]:
    (bests, stakes), counts = best_against(rules, banker), shoe_of(rules).counts
    by_card = {
        card_label(card): {
            "profit": float(bests[banker.level(stakes[card])].first_cards[card])
            * sum(counts)
            / counts[card - 1],
            "stake": int(stakes[card]),
        }
        for card in CARDS
        if counts[card - 1]
    }
    rows = [(card, str(each["stake"]), signed(each["profit"])) for card, each in by_card.items()]
    return Listing(("First card", "Stake", "Profit per unit"), rows, "What to stake"), by_card


def _loss(rules: TwentyOneRules, share: str) -> str:
    return f"{share} of {'a unit' if _stakes_vary(rules) else 'the stake'} per round"


def _cost(mistake: Mistake) -> str:
    if not mistake.cost_se:
        return percent(mistake.cost)
    return Estimate.from_trials(mistake.cost, mistake.cost_se, TABLES).text(percent=True)


def _named(mistake: Mistake) -> str:
    cards = f" (only {mistake.cards})" if mistake.cards else ""
    return mistake.hand + cards + (f" against {mistake.against}" if mistake.against else "")


def _exception_list(found: list[Mistake]) -> Listing:
    rows = [
        (
            f"{_named(each)}: {each.best}",
            each.played,
            f"{1e6 * each.cost:.2f}",
            f"{each.cost / each.often:.2%}",
        )
        for each in found[:_MISTAKES_SHOWN]
    ]
    if rest := found[_MISTAKES_SHOWN:]:
        rows.append((f"{len(rest)} more", "", f"{1e6 * sum(each.cost for each in rest):.2f}", ""))
    return Listing(
        ("Cards", "The chart says", "Units in a million rounds", "Each time"),
        rows,
        "Exceptions, and what they are worth",
    )


def _mistake_list(rules: TwentyOneRules, found: list[Mistake], gap: float) -> Listing:
    shown, rest = found[:_MISTAKES_SHOWN], found[_MISTAKES_SHOWN:]
    if rest:
        often, cost = sum(each.often for each in rest), sum(each.cost for each in rest)
        se = math.hypot(*(each.cost_se for each in rest))
        shown.append(Mistake(f"{len(rest)} more", "", "", "", often, cost, se))
    rows = [
        (
            _named(each),
            *(each.played, each.best, percent(each.often, 2), _cost(each), f"{each.cost / gap:.0%}"),
        )
        for each in shown
    ]
    return Listing(
        ("Hand", "Plays", "Best", "How often", "Cost a round", "Share"), rows, "Its costliest mistakes"
    )


def _best_insurance(rules: TwentyOneRules) -> Ints | None:
    return (insurance_worth(rules)[1] > 1e-12).astype(np.int64) if rules.insurance else None


def _problem(rules: TwentyOneRules, banker: Banker) -> Problem:
    return Problem(rules, banker.bankings[banker.level(1)])


def judged(
    rules: TwentyOneRules, banker: Banker, player: Player, best: Exact, question: Question
) -> Solution:
    """What a strategy gives up against a banker, beside the `best` reply to him, and where."""
    problem, answers = _problem(rules, banker), [playing(player), staking(player)]
    uses_chance = any(
        "rng" in each.strategy.supplied and not is_built_in(each, "equilibrium") for each in answers
    )
    if uses_chance and banker.levels is None:
        found, gap = average_mistakes(problem, player, question.progress)
        value = Exact(best.mean - gap.mean, se=gap.se, caveat="The strategy's own chance is sampled.")
        loss = (
            f"{_loss(rules, gap.text(percent=True))}. It uses chance, which is sampled: ± is the 95% interval"
        )
    else:
        play, punter = play_of(problem, player), punter_of(rules, player)
        if rules.IS_CASINO:  # it is judged on a bet of one unit, as best play is
            punter = replace(punter, staking={1: np.ones(11)})
            play = play and play._replace(stakes=np.ones(11, np.int64))
        value = value_of(rules, punter, banker)
        found = mistakes(problem, play) if play and banker.levels is None else []
        loss = f"{_loss(rules, percent(best.mean - value.mean))}: with it {_edge(value)}"
    blocks: list[Block] = [Text(f"{player.text} makes no mistake: it is best play.", strong=True)]
    if found or best.mean - value.mean > 1e-12:
        blocks = [Text(f"{player.text} gives up {loss}.", strong=True)]
        blocks += [_mistake_list(rules, found, best.mean - value.mean)] if found else []
    return Solution(blocks, {player.text: value}, {"mistakes": [each._asdict() for each in found]})


def solve(rules: TwentyOneRules, question: Question) -> Solution:
    """Best play in a round from a fresh shuffle, against the banker in question, in the game's own words."""
    kept = [question.player.text] if question.player else []
    try:
        return said(rules, _solve(rules, question), *kept)
    except CardsimError as error:
        raise CardsimError(rules.say(str(error), *kept)) from None


def _other_side(rules: TwentyOneRules, banker: Player | None) -> Punter | None:
    """The punter of the equilibrium, if that is how the banker plays."""
    if not (banker and is_built_in(banking(banker), "equilibrium")):
        return None
    from cardsim.games.twenty_one.solver.equilibrium import equilibrium

    return equilibrium(rules).punter


def _solve(rules: TwentyOneRules, question: Question) -> Solution:
    banker = banker_of(rules, question.banker)
    problem = _problem(rules, banker)
    by_stake = "This banker goes by the first stake too. The moves given are for a stake of 1."
    notes = [Text(by_stake, aside=True)] * (banker.levels is not None)
    if question.hand is not None:
        mixer = _other_side(rules, question.banker)
        advice = advise(Problem(rules, problem.banking, mixer.sight) if mixer else problem, question, mixer)
        return replace(advice, blocks=[*advice.blocks, *notes])
    if rules.say("banker") in question.options:
        raise CardsimError("--banker goes with --hand, as in --hand 10,6 --banker 7.")
    best = value_of(rules, replace(best_punter(rules, banker), insures=_best_insurance(rules)), banker)
    best = replace(best, caveat=f"{caveats.of_best_play(rules)} {best.caveat}".strip())
    caveat = f"{caveats.of_best_play(rules)} {caveats.of_a_value(rules, splits=0)}".strip()
    own = judged(rules, banker, question.player, best, question) if question.player else Solution([], {})
    chart, play = best_chart(problem)
    charted = value_of(rules, punter_by(problem, play), banker)
    stakes, first_cards = _first_cards(rules, banker)
    gap = best.mean - charted.mean
    loss = f"The chart gives up {_loss(rules, percent(gap))} against play on the exact cards"
    loss += f": with it {_edge(charted)}."
    blocks: list[Block] = [Text(_headline(rules, best), strong=True)]
    blocks += casino_blocks(rules, chart) if rules.IS_CASINO else chart_blocks(chart)
    blocks += [stakes] if rules.max_stake > 1 and not rules.stake_first else []
    blocks += [Text(loss if gap > 1e-13 else "The chart gives up nothing against play on the exact cards.")]
    departures, (table, ends) = exceptions(problem, play), bankers_ends(rules)
    blocks += [_exception_list(departures)] if departures else []
    blocks += [table] if banker is FIXED_BANKER else []
    blocks += [*own.blocks, *notes, *([Text(caveat, aside=True)] if caveat else [])]
    values = {"optimal": best, "basic" if rules.IS_CASINO else "best chart": charted, **own.values}
    details = {"chart_loss": gap, "first_cards": first_cards, **own.details}
    details |= {"exceptions": [each._asdict() for each in departures], "bankers_ends": ends}
    return Solution(
        blocks, values, details, chart_csv(chart, rules.say), fields={"basic": {"strategy": "basic"}}
    )
