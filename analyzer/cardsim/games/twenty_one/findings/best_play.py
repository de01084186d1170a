"""`solve`: best play with its edge and chart, and a strategy's mistakes."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from cardsim.errors import CardsimError
from cardsim.games.twenty_one.cautions import in_a_hundred
from cardsim.games.twenty_one.charts.casino import casino_blocks
from cardsim.games.twenty_one.charts.chart import CARDS, PAIR, Row, card_label
from cardsim.games.twenty_one.charts.write import chart_blocks, chart_csv
from cardsim.games.twenty_one.findings import caveats
from cardsim.games.twenty_one.findings.hand import advise
from cardsim.games.twenty_one.findings.wording import ends_table, kind_name, percent, signed
from cardsim.games.twenty_one.round.bags import how_many
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.advice import (
    TABLES,
    FirstCard,
    Held,
    Mistake,
    Resplit,
    exceptions,
    first_card_worth,
    sampled_mistakes,
    value_and_mistakes,
)
from cardsim.games.twenty_one.solver.chances import FIXED_BANKER, Banker, at_least_stake, fixed_endings
from cardsim.games.twenty_one.solver.charting import HandKind, best_chart
from cardsim.games.twenty_one.solver.exact import best_value, value_of
from cardsim.games.twenty_one.solver.hands import shoe_of
from cardsim.games.twenty_one.solver.play import TIE, best_against, punter_by
from cardsim.games.twenty_one.solver.players import banker_of, uses_chance
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.estimate import Estimate
from cardsim.model.player import Player
from cardsim.model.scenario import Exact, Question, Solution

_MISTAKES_SHOWN = 12
_MOST_NAMED = 3  # sets of cards, for one mistake


class _Named(NamedTuple):
    """A `Mistake` in words. These are its fields in the JSON."""

    hand: str
    against: str
    played: str
    best: str
    often: float
    cost: float
    cost_se: float = 0.0
    cards: str = ""

    @property
    def label(self) -> str:
        cards = f" (only {self.cards})" if self.cards else ""
        against = f" against {self.against}" if self.against else ""
        return self.hand + cards + against


def _cards_name(bag: int) -> str:
    """Such as '10,2' or 'A,4,3'."""
    return ",".join(
        "A" if value == 1 else str(value)
        for value in (1, *range(10, 1, -1))
        for _ in range(how_many(bag, value))
    )


def _some_hands(bags: tuple[int, ...]) -> str:
    named = " or ".join(map(_cards_name, bags[:_MOST_NAMED]))
    return f"{named} and {len(bags) - _MOST_NAMED} more" if len(bags) > _MOST_NAMED else named


def _spans(cards: Iterable[int]) -> str:
    """Such as '2–6, A'."""
    places, spans = sorted(map(CARDS.index, cards)), []
    for _, neighbours in groupby(places, lambda place: place - places.index(place)):
        first, *rest = (card_label(CARDS[place]) for place in neighbours)
        spans.append(f"{first}–{rest[-1]}" if rest else first)
    return ", ".join(spans)


def _named(rules: TwentyOneRules, mistake: Mistake) -> _Named:
    words, choices = rules.WORDS, (mistake.played, mistake.best)
    match mistake.situation:
        case HandKind() as kind:
            hand = kind_name(rules, kind)
            played, best = map(words.move, choices)
        case Held(bag, is_bought, is_split):
            hand = _cards_name(bag)
            hand += f" after a {words.buy}" if is_bought else ""
            hand += " after a split" if is_split else ""
            played, best = map(words.move, choices)
        case Resplit(card):
            hand = Row(PAIR, card).label
            played, best = ("split again" if again else "split once" for again in choices)
        case FirstCard(card):
            hand = f"first card {card_label(card)}" if card else "before the deal"
            played, best = (f"{words.stake} {units}" for units in choices)
    figures = mistake.often, mistake.cost, mistake.cost_se
    return _Named(hand, _spans(mistake.against), played, best, *figures, _some_hands(mistake.bags))


def _stakes_vary(rules: TwentyOneRules) -> bool:
    return rules.max_stake > 1 and not rules.IS_CASINO


def _edge(value: Exact) -> str:
    edge = value.figures["house_edge"]
    return f"the house edge is {signed(100 * edge).removeprefix('+')}%"


def _headline(rules: TwentyOneRules, best: Exact) -> str:
    edge = best.figures["house_edge"]
    where = "in a round from a fresh shuffle, " if rules.in_sittings else ""
    money = in_a_hundred(rules, "you", edge < 0, f"{abs(100 * edge):.2f}")
    said = f"With best play, {where}{_edge(best)}: {money}."
    return f"{said} The profit per round is {signed(best.mean)} units." if _stakes_vary(rules) else said


def _first_cards(rules: TwentyOneRules, banker: Banker) -> tuple[Listing, dict[str, dict[str, float]]]:
    """What each first card is worth and what to stake on it, to read and as data."""
    bests, stakes = best_against(rules, banker)
    rows, data = [], {}
    for card in CARDS:
        if shoe_of(rules).counts[card - 1]:
            stake = int(stakes[card])
            profit = first_card_worth(rules, bests[banker.level(stake)], card)
            rows.append((card_label(card), str(stake), signed(profit)))
            data[card_label(card)] = {"profit": profit, rules.WORDS.stake: stake}
    return Listing(("First card", "Stake", "Profit per unit"), rows, "What to stake"), data


def _bankers_ends(rules: TwentyOneRules) -> tuple[Listing, dict[str, dict[str, float]]]:
    """The fixed banker's, before any check."""
    standings, by_card = fixed_endings(rules)
    shown = [card for card in CARDS if rules.banker_shows and by_card[card - 1].any()]
    cases = {card_label(card): by_card[card - 1] for card in shown} | {"Any card": by_card.sum(axis=0)}
    return ends_table(rules.WORDS, standings, cases, f"How the {rules.WORDS.bank} ends")


def _loss(rules: TwentyOneRules, share: str) -> str:
    whole = "a unit" if _stakes_vary(rules) else f"the {rules.WORDS.stake}"
    return f"{share} of {whole} per round"


def _cost(mistake: _Named) -> str:
    if not mistake.cost_se:
        return percent(mistake.cost)
    return Estimate.from_trials(mistake.cost, mistake.cost_se, TABLES).text(percent=True)


def _exception_list(found: list[_Named]) -> Listing:
    rows = [
        (
            f"{each.label}: {each.best}",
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


def _mistake_list(found: list[_Named], gap: float) -> Listing:
    shown, rest = found[:_MISTAKES_SHOWN], found[_MISTAKES_SHOWN:]
    if rest:
        often, cost = sum(each.often for each in rest), sum(each.cost for each in rest)
        se = math.hypot(*(each.cost_se for each in rest))
        shown.append(_Named(f"{len(rest)} more", "", "", "", often, cost, se))
    rows = [
        (each.label, each.played, each.best, percent(each.often, 2), _cost(each), f"{each.cost / gap:.0%}")
        for each in shown
    ]
    return Listing(
        ("Hand", "Plays", "Best", "How often", "Cost a round", "Share"), rows, "Its costliest mistakes"
    )


def judged(
    rules: TwentyOneRules, banker: Banker, player: Player, best: float, question: Question
) -> Solution:
    """What a strategy gives up against a banker, and where. The `best` reply to him makes so much."""
    if uses_chance(player) and banker.levels is None:
        found, gap = sampled_mistakes(at_least_stake(rules, banker), player, question.progress)
        value = Exact(best - gap.mean, se=gap.se, caveat="The strategy's own chance is sampled.")
        loss = _loss(rules, gap.text(percent=True))
        loss += ". It uses chance, which is sampled: ± is the 95% interval"
    else:
        calculated, found = value_and_mistakes(rules, player, banker)
        value = caveats.stated(rules, calculated)
        loss = f"{_loss(rules, percent(best - value.mean))}: with it {_edge(value)}"
    named = [_named(rules, each) for each in found]
    is_best = not found and best - value.mean <= TIE
    verdict = "makes no mistake: it is best play" if is_best else f"gives up {loss}"
    blocks: list[Block] = [Text(f"{player.name(rules)} {verdict}.", strong=True)]
    if named:
        blocks.append(_mistake_list(named, best - value.mean))
    return Solution(blocks, {player.text: value}, {"mistakes": [each._asdict() for each in named]})


def _chart_loss(rules: TwentyOneRules, gap: float, charted: Exact) -> str:
    if gap <= 1e-13:
        return "The chart gives up nothing against play on the exact cards."
    loss = _loss(rules, percent(gap))
    return f"The chart gives up {loss} against play on the exact cards: with it {_edge(charted)}."


def _whole_game(rules: TwentyOneRules, banker: Banker, question: Question) -> Solution:
    problem = at_least_stake(rules, banker)
    best = caveats.stated(rules, best_value(rules, banker), first=caveats.of_best_play(rules))
    own = judged(rules, banker, question.player, best.mean, question) if question.player else Solution([], {})
    chart, play = best_chart(problem)
    charted = caveats.stated(rules, value_of(rules, punter_by(problem, play), banker))
    gap = best.mean - charted.mean
    departures = [_named(rules, each) for each in exceptions(problem, play)]
    stakes_listed, first_cards = _first_cards(rules, banker)
    ends_listed, ends = _bankers_ends(rules)

    blocks: list[Block] = [Text(_headline(rules, best), strong=True)]
    blocks += casino_blocks(rules, chart) if rules.IS_CASINO else chart_blocks(chart)
    if rules.max_stake > 1 and not rules.stake_first:
        blocks.append(stakes_listed)
    blocks.append(Text(_chart_loss(rules, gap, charted)))
    if departures:
        blocks.append(_exception_list(departures))
    if banker is FIXED_BANKER:
        blocks.append(ends_listed)
    blocks += [*own.blocks, *_about_the_stake(banker)]
    if caveat := f"{caveats.of_best_play(rules)} {caveats.of_a_value(rules, splits=0)}".strip():
        blocks.append(Text(caveat, aside=True))

    values = {"optimal": best, "basic" if rules.IS_CASINO else "best chart": charted, **own.values}
    details = {"chart_loss": gap, "first_cards": first_cards, **own.details}
    details |= {"exceptions": [each._asdict() for each in departures], "bankers_ends": ends}
    return Solution(
        blocks, values, details, chart_csv(chart, rules.WORDS), fields={"basic": {"strategy": "basic"}}
    )


def _about_the_stake(banker: Banker) -> list[Block]:
    if banker.levels is None:
        return []
    return [
        Text("This banker goes by the first stake too. The moves given are for a stake of 1.", aside=True)
    ]


def solve(rules: TwentyOneRules, question: Question) -> Solution:
    """Best play in a round from a fresh shuffle, against the banker in question."""
    banker, option = banker_of(rules, question.banker), rules.WORDS.bank
    if question.hand is not None:
        advice = advise(rules, question)
        return replace(advice, blocks=[*advice.blocks, *_about_the_stake(banker)])
    if option in question.options:
        raise CardsimError(f"--{option} goes with --hand, as in --hand 10,6 --{option} 7.")
    return _whole_game(rules, banker, question)
