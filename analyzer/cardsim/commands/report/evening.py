"""Against a bank: an evening's play."""

from collections.abc import Iterator

from cardsim.commands.report.draft import Draft
from cardsim.engine.evenings import play_evenings
from cardsim.model.blocks import Block, Fan, Heading, Listing, Text
from cardsim.results.records import interval


def evening(draft: Draft) -> Iterator[Block]:
    """The spread of the bankroll, the chance of ending ahead, and the risk of ruin."""
    if draft.scenario.for_banker and draft.game.seats(draft.scenario.rules) > 1:
        return  # the results are kept by punter, and not for the whole table
    bankroll = draft.bankroll
    rounds = draft.rounds
    unit = draft.scenario.unit
    played = play_evenings(draft.scenario, draft.study.seed, bankroll, rounds, draft.n, draft.on_progress)
    own = played.fortunes[bankroll]
    draft.details["evenings"] = [
        {"bankroll": each.bankroll, "rounds": rounds, "evenings": played.count}
        | {name: getattr(each, name).mean for name in ("ahead", "ruined", "profit")}
        | {f"{name}_se": getattr(each, name).error for name in ("ahead", "ruined", "profit")}
        | interval("ahead", each.ahead)
        | interval("ruined", each.ruined)
        for each in played.fortunes.values()
    ]
    yield Heading("An evening's play")
    yield Text(
        f"Bring {bankroll:,} units and play {rounds:,} {unit}s: your chance of ending ahead is"
        f" {own.ahead.text(percent=True)}, and of being ruined {own.ruined.text(percent=True)}.",
        strong=True,
    )
    low, high = played.quantiles[0.1][-1], played.quantiles[0.9][-1]
    title = f"Four evenings in five end with between {low:z,.0f} and {high:z,.0f} units"
    note = f"{played.count:,} evenings, played {unit} by {unit}. The dashed line is what you brought."
    yield Fan(
        title,
        f"{unit.capitalize()}s played",
        "Your bankroll, in units",
        played.rounds,
        played.quantiles,
        note=note,
    )
    lines = [
        [f"{each.bankroll:,}", each.ahead.text(True), each.ruined.text(True), each.profit.text(signed=True)]
        for each in played.fortunes.values()
    ]
    yield Listing(["Bankroll", "End ahead", "Ruined", "Average profit"], lines)
    yield Text(
        f"You are ruined, and stop, when less than 1 unit is left. Within a {unit} you may play on credit, so"
        " you can end in debt.",
        aside=True,
    )
