"""What a reader of the figures must be told, and what cannot happen at all."""

from collections.abc import Iterator, Mapping

from cardsim.games.twenty_one.counting.systems import rounding_of, tags_of
from cardsim.games.twenty_one.decisions import keeps_to_rule, playing, staking
from cardsim.games.twenty_one.round.bags import imbalance
from cardsim.games.twenty_one.round.graph import MOVE, STANDING, banker_graph, rules_graph
from cardsim.games.twenty_one.round.measures import (
    BANKING,
    SHOOTING,
    WAS_SPLIT,
    hand_rows,
    outcome_rows,
    row_of_kind,
)
from cardsim.games.twenty_one.round.settlement import outcomes
from cardsim.games.twenty_one.round.setup import open_ended
from cardsim.games.twenty_one.round.shoe import may_run_out
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.tabulate import remembers_results, tabulate_play
from cardsim.games.twenty_one.views import SPLIT, STICK
from cardsim.inputs.values import spell
from cardsim.model.estimate import TOO_CLOSE, Estimate, Row
from cardsim.model.scenario import Scenario

_SHORT_ODDS = 4  # up to here, a payout is within the usual swing of a round
_LONG_OVERTIME = 1 / 20  # of the most allowed: with less than this on average, hardly any sitting is cut off


def _about_tags(tags: tuple[float, ...]) -> Iterator[str]:
    if imbalance(tags):
        yield (
            f"The tags {spell(tags)} (ace to 10) are unbalanced: a pack adds up to {imbalance(tags):+g}. That"
            " drift is taken off the running count before it is divided, so 0 is an average shoe."
        )


def cautions(scenario: Scenario, row: Row) -> list[str]:
    """How a strategy's tags were read, and whether the sittings were cut off."""
    rules: TwentyOneRules = scenario.rules
    said = [] if rounding_of(scenario.player) else list(_about_tags(tags_of(scenario.player, rules)))
    if not rules.in_sittings and rules.max_stake > 1 and remembers_results(staking(scenario.player), rules):
        sitting = "sitting=100" if rules.IS_CASINO else "shuffle=75%"
        said.append(
            f"Every round here stands alone, so `last` and `profit` are always 0. Add --set {sitting}."
        )
    if open_ended(scenario) and row.n / row.trials - rules.rounds >= _LONG_OVERTIME * rules.overtime:
        cause = "a kitty that the punters lose to may never empty" if rules.kitty else "the stakes are large"
        said.append(
            f"Sittings were cut off after {rules.rounds + rules.overtime:,} rounds if the table was not by"
            f" then as it began ({cause}). These figures may depend on that, and are not for the long run."
        )
    return said


def impossible(scenario: Scenario) -> set[tuple[str, str]]:
    """The hands and outcomes that these rules and this play never reach, and a push if that is one."""
    rules: TwentyOneRules = scenario.rules
    if may_run_out(rules.packs, sum(rules.shoe), rules.players * rules.most_hands + 1):
        return set()  # with no card to be had, any hand may have to stick
    graph = tabulate_play(playing(scenario.player), rules) or rules_graph(rules)
    chooses = not (keeps_to_rule(scenario.player) and keeps_to_rule(scenario.against))
    ours, theirs = (
        each.nodes[each.nodes[:, MOVE] == STICK, STANDING] for each in (graph, banker_graph(rules, chooses))
    )
    splits = SPLIT in graph.nodes[:, MOVE]
    lines = list(rules.payouts().items())
    paid = dict(lines[place] for place in set(outcomes(rules)[ours][:, theirs].ravel()))
    kinds = [*ours, *range(WAS_SPLIT if splits else WAS_SPLIT + 1, len(row_of_kind(rules)))]
    held = set(row_of_kind(rules)[kinds])
    never = {("outcome", name) for name, _ in lines if name not in paid and name != "Insurance"}
    never |= {("by_hand", name) for row, name in enumerate(hand_rows(rules)) if row not in held}
    return never if 0 in paid.values() or splits or rules.kitty or rules.insurance else never | {("push", "")}


def payouts(rules: TwentyOneRules) -> Mapping[str, str]:
    """What each row of the breakdown by outcome pays."""
    lines = rules.payouts().items()
    prices = {name: f"+{spell(odds)}" if odds > 0 else spell(odds).replace("-", "−") for name, odds in lines}
    others = {SHOOTING: "±1", BANKING: ""}
    return {row: (prices | others)[row] for row in outcome_rows(rules)}


def long_odds(rules: TwentyOneRules) -> Mapping[str, float]:
    """The most that each line with long odds can pay."""
    most_staked = (1 if rules.IS_CASINO else rules.max_stake) * rules.most_staked
    lines = rules.payouts().items()
    return {name: float(most_staked * abs(odds)) for name, odds in lines if abs(odds) > _SHORT_ODDS}


def in_a_hundred(rules: TwentyOneRules, who: str, wins: bool, amount: str) -> str:
    """A house edge, as money."""
    return f"{who} {'win' if wins else 'lose'} about {amount} for every 100 {rules.WORDS.first_staked}"


def meaning(rules: TwentyOneRules, value: Estimate) -> str:
    """What a house edge means to a punter."""
    if value.margin and not value.is_clear:
        return TOO_CLOSE
    amount = f"{abs(100 * value.mean):.{1 if abs(value.mean) >= 0.01 else 2}f}"
    return in_a_hundred(rules, "as a punter you" if rules.bank_passes else "you", value.mean < 0, amount)
