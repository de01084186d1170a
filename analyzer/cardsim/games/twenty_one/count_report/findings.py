"""What `cardsim count` says: whether the game can be beaten, by how much, and how."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cardsim.engine.planning.options import Options
from cardsim.games.twenty_one.count_report import tables
from cardsim.games.twenty_one.count_report.shoes import BATCHES, CHOOSING
from cardsim.games.twenty_one.count_report.study import Bets, CountStudy, Priced, System, count_study
from cardsim.games.twenty_one.counting.effects import correlation, effects_of_removal, insurance_correlation
from cardsim.games.twenty_one.counting.files import indices_csv
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.estimate import Estimate
from cardsim.model.game import Game

_TERMS = (
    "SCORE is the win in 100 rounds from a bankroll of 10,000, with the unit sized by Kelly. N0 is the"
    " rounds by which the expected win equals one standard deviation. The risk of ruin is the chance of"
    " ever losing the bankroll, approximated from the mean and the variance. BC is the betting correlation."
)


def _fields(name: str, value: Estimate | None) -> dict[str, float | None]:
    figures = (value.mean, value.low, value.high) if value else (None,) * 3
    return dict(zip((name, f"{name}_ci_low", f"{name}_ci_high"), figures, strict=True))


@dataclass(frozen=True)
class CountFindings:
    """The shoes that were played, and the ramps that are priced on them."""

    study: CountStudy
    systems: Sequence[System]
    bets: Bets

    def priced(self, **options: Any) -> "CountFindings":
        """The same shoes, with other ramps or another bankroll."""
        bets = Bets.read(**options)
        is_same = options.get("spread") is None and options.get("ramp") is None
        if is_same and options.get("bankroll") is None:
            return self
        return replace(self, bets=self.bets._replace(bankroll=bets.bankroll) if is_same else bets)

    @cached_property
    def _rows(self) -> list[Priced]:
        return [row for system in self.systems for row in system.priced(self.bets)]

    @cached_property
    def _plays(self) -> list[dict[str, Any]]:
        return tables.ranked_indices(self.study.rules, self._rows[0], self.study.indices.lower() == "best")

    def _label(self, row: Priced) -> str:
        return f"{row.system.name}, {row.name}" if len(self.systems) > 1 else row.name

    def _strategy(self, row: Priced) -> str:
        return f"count:{self.study.settings(row.system.name)},{row.ramp.settings}"

    def title(self) -> str:
        """The table, and the systems."""
        game = self.study.game
        assert game.words.heading
        heading = game.words.heading(self.study.rules)
        named = heading if game.title in heading else f"{game.title} · {heading}"
        return f"{named} · counted by {', '.join(each.name for each in self.systems)}"

    def _verdict(self) -> str:
        first, others = (
            self._rows[0],
            [each for each in self._rows[1:] if each.system is self._rows[0].system],
        )
        winner = next((each for each in (first, *others) if each.price.mean.low > 0), first)
        mean, bets = (
            winner.price.mean,
            f"{winner.system.name} with {'bets of ' * (not winner.name.startswith('ramp'))}{winner.name}",
        )
        amount = f"{mean.times(100 if mean.mean > 0 else -100).text()} units in 100 rounds"
        if mean.low > 0:
            only = "" if winner is first else f", though not with {first.name}"
            return (
                f"This game can be beaten{only}: {bets} wins {amount}, for a SCORE of"
                f" {winner.price.score.mean:,.1f}."
            )
        if mean.high < 0:
            return f"This game is not beaten: {bets} loses {amount}."
        return (
            f"It is too close to call: {bets} makes {mean.times(100).text(signed=True)} units in 100"
            " rounds. Raise -n."
        )

    def _comparison(self) -> list[Block]:
        rows = [each for each in self._rows if each.name == self._rows[0].name]
        gains = [gain.times(100).text(signed=True) for gain in tables.gains(rows)[1:]]
        lines = [
            [each.system.name, f"{each.price.score.mean:,.1f}", gain]
            for each, gain in zip(rows, ["", *gains], strict=True)
        ]
        return [
            Listing(
                ["System", "SCORE", "Wins more than the first, in 100 rounds"],
                lines,
                "The systems, on the same shoes",
            )
        ] * (len(rows) > 1)

    def _small_print(self, lifelike: Sequence[str]) -> list[Block]:
        study, rounds = self.study, int(self.systems[0].results.rounds.sum())
        rules, seed = study.rules, study.options.seed
        seat = f" You sit last of {rules.players}, and the others play as you do." * (rules.players > 1)
        first_card = " The stake goes by the count alone, and not by the first card." * (
            not rules.stake_first
        )
        terms = _TERMS + " IC is the insurance correlation." * rules.insurance
        method = (
            f"{rounds:,} rounds of each system, with the count rounded by {study.rounding}."
            f" {CHOOSING / BATCHES:.0%} of the shoes chose the ramps, and the rest scored them. Indices,"
            f" and what they earn, are calculated. Ranges and ± are 95% intervals.{seat}{first_card}"
            f" Repeat with --seed {seed}."
        )
        return [*map(Text, lifelike), Text(terms, aside=True), Text(method, aside=True)]

    def blocks(self, terminal: bool) -> list[Block]:
        """The answer first."""
        game, rules, first = self.study.game, self.study.rules, self._rows[0]
        own = [each for each in self._rows if each.system is first.system]
        fixed = ["This banker follows a fixed rule. One who thinks would take more."] * bool(
            game.house and game.house.lifelike(rules)
        )
        return [
            Text(self._verdict(), strong=True),
            *tables.prices(self._rows, list(map(self._label, self._rows)), self.bets.bankroll),
            *self._comparison(),
            tables.count_table(first.system, own, self.bets.bankroll),
            *([] if terminal else self.pictures(None)),
            tables.tags_table(rules, self.systems),
            *[tables.index_table(self._plays)] * bool(self._plays),
            *([] if terminal else self.pictures("card")),
            Text("To play the first row in any simulation:"),
            Text(f"--strategy {shlex.quote(self._strategy(first))}", verbatim=True),
            *self._small_print(fixed),
        ]

    def pictures(self, kind: str | None) -> Sequence[Block]:
        """The plot of the edge, or the `card`."""
        if kind == "card":
            return tables.card(self.study.rules, self._rows[0], self._plays)
        return [tables.edge_plot(self.systems, self.title())]

    def records(self) -> list[dict[str, Any]]:
        """A row for each system and ramp."""
        rules, records = self.study.rules, []
        for row, gain in zip(self._rows, tables.gains(self._rows), strict=True):
            system, price = row.system, row.price
            record: dict[str, Any] = {
                "label": self._label(row),
                "system": system.name,
                "strategy": self._strategy(row),
                "rules": rules.settings(),
            }
            record |= {"n": int(system.scoring.rounds.sum()), "mean": price.mean.mean, "se": price.mean.se}
            record |= {
                "ci_low": price.mean.low,
                "ci_high": price.mean.high,
                "delta": gain.mean,
                "delta_se": gain.se,
            }
            for name in "sd", "score", "n0", "risk_of_ruin":
                record |= _fields(name, getattr(price, name))
            record |= {
                "bankroll": self.bets.bankroll,
                "average_bet": price.average_bet,
                "share_played": price.share_played,
            }
            record["betting_correlation"] = correlation(rules, system.tags, effects_of_removal(rules))
            records.append(record | {"insurance_correlation": insurance_correlation(rules, system.tags)})
        return records

    def fields(self) -> dict[str, Any]:
        """The rest of the JSON. `ramp` and `indices` are the first row's."""
        ramp = self._rows[0].ramp
        return {
            "game": self.study.game.name,
            "seed": self.study.options.seed,
            "effects_of_removal": effects_of_removal(self.study.rules).tolist(),
            "tags": {each.name: list(each.tags) for each in self.systems},
            "ramp": list(ramp.bets),
            "ramp_start": ramp.start,
            "indices": self._plays,
            "by_count": [each for system in self.systems for each in tables.by_count(system)],
        }

    def indices_csv(self) -> str:
        """The first system's index plays, as `indices=` reads them."""
        return indices_csv(self.study.rules, self.systems[0].name, self.systems[0].plays)


def counting(
    game: Game[Any], options: Options, own: Mapping[str, Any]
) -> Callable[[Callable[[float], None]], CountFindings]:
    """Check what is asked, and give the function that plays it."""
    study = count_study(game, options, own)
    return lambda progress: CountFindings(study, study.play(progress), study.bets)
