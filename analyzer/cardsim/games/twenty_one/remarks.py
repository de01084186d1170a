"""What follows from the results at a table: the price of the bank, and what a long run of play holds."""

import math

from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.estimate import Estimate, Row
from cardsim.model.scenario import Scenario

BANKROLLS = (25, 50, 100, 200)  # in largest first stakes
CASINO_BET = 10  # in units: what stands for the largest bet, since a table's limit is seldom reached
_CALM_SWING = 7  # about the most that a round swings by without shoot bets, in first stakes
_WILD = (
    "Lost shoot bets swell the kitty, and a few huge ones drive these figures, so the intervals may be too"
    " narrow. Limit the size of the bets, or play many more rounds."
)


def risk_of_ruin(profit: float, variance: float, bankroll: float) -> float:
    """The chance that a Brownian motion with this drift and variance a round ever loses the bankroll."""
    return math.exp(-2 * profit * bankroll / variance) if profit > 0 else 1.0


def _ruin(scenario: Scenario, row: Row) -> list[Block]:
    profit, rules = row.result, scenario.rules
    if not (profit.is_clear and row.sd and row.trial_sd):
        return [Text("The profit is too close to 0 to give a risk of ruin. Play more rounds.", aside=True)]
    if profit.mean < 0:
        return [Text("Risk of ruin: this play loses, so in the end it exhausts any bankroll.")]
    # One seat's sittings show how its rounds go together. An average over the seats would hide the swings.
    one_seat = len(scenario.game.seatings(scenario)) == 1
    variance = row.result.se**2 * row.n if one_seat else row.sd**2
    lines = []
    for bankroll in ((CASINO_BET if rules.IS_CASINO else rules.max_stake) * stakes for stakes in BANKROLLS):
        risks = (risk_of_ruin(mean, variance, bankroll) for mean in (profit.mean, profit.high, profit.low))
        risk, low, high = (f"{each:.1%}" if each >= 0.0005 else "under 0.1%" for each in risks)
        lines.append([f"{bankroll:,}", risk, "" if low == high else f"{low} to {high}"])
    note = "Risk of ruin is the chance of ever losing the bankroll, approximated from the mean and the swing."
    return [Listing(["Bankroll", "Risk of ruin", "95% interval"], lines), Text(note, aside=True)]


def _bank(price: Estimate, passes: Estimate | None) -> Block:
    held = f" It is held for about {1 / passes.mean:.1f} rounds." if passes and passes.mean else ""
    if not price.is_clear:
        return Text(f"The bank is not clearly worth anything: its fair price is {price.text()} units.{held}")
    if price.mean > 0:
        return Text(f"The bank is worth buying for anything under {price.text()} units.{held}")
    return Text(f"The bank is a burden, worth paying {price.times(-1).text()} units to be rid of.{held}")


def remarks(scenario: Scenario, row: Row) -> list[Block]:
    """Nothing for single rounds, whose swings the report shows."""
    rules = scenario.rules
    if not rules.in_sittings or row.trials < 2:
        return []
    blocks: list[Block] = []
    if "fair_price" in row.figures:
        blocks.append(_bank(row.figures["fair_price"], row.figures.get("bank_passes")))
    if row.result.margin:
        blocks.append(Text(f"Profit per 100 rounds: {row.result.times(100).text(signed=True)} units."))
        if rules.bank_passes and scenario.is_alike:
            blocks.append(Text("Everybody plays alike, so in the long run that is exactly 0.", aside=True))
        else:
            blocks += _ruin(scenario, row)
    if rules.kitty and (row.sd or 0) > rules.kitty + _CALM_SWING * rules.max_stake:
        blocks.append(Text(_WILD, aside=True))
    return blocks
