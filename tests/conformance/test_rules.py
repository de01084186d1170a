"""Every game is played by its rules, and tells no player what they may not know."""

import ast
import inspect
import os
from collections import Counter
from fractions import Fraction
from functools import partial
from pathlib import Path

from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import tell
from conformance.replay import SEED, by_measure, check_agreement, check_no_leak
from conformance.subject import in_words, playing, tally_of

TESTS = Path(__file__).parent.parent


def test_the_reference_shares_no_code_with_the_product(subject):
    source = (TESTS / "reference" / f"{subject.game.name.replace('-', '_')}.py").read_text(encoding="utf-8")
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert not [line for line in map(ast.unparse, imports) if "cardsim" in line]


def test_the_reference_agrees_deal_for_deal(subject):
    case = subject.case
    check = case.agreement or partial(check_agreement, case.reference)
    scenarios = [subject.scenario(rules, against="random") for rules in subject.main_variants()]
    scenarios += [subject.scenario(rules, "random") for rules in subject.variants()]
    scenarios += [scenario for scenario, _ in subject.each_strategy()]
    for number, scenario in enumerate(scenarios):
        with playing(scenario):
            check(scenario, range(number * case.deals, (number + 1) * case.deals))


def test_no_view_changes_with_what_its_player_cannot_see(subject):
    case, compared, asked = subject.case, Counter(), set()
    check = case.no_leak or partial(check_no_leak, case.reference)
    for number, rules in enumerate(subject.main_variants()):
        scenario = subject.scenario(rules, against="random")
        asked |= {decision.name for decision in subject.game.asked(scenario.rules)}
        with playing(scenario):
            compared.update(check(scenario, range(number * case.deals, (number + 1) * case.deals)))
    if not case.no_leak:
        assert set(compared) == asked, "no alteration went unnoticed, so `knows` must say too much"


def test_every_strategy_plays_legally_and_conserves_the_counters(subject):
    """An illegal answer stops a run. When all play alike from each seat, what one gains the others lose."""
    for scenario, trials in subject.each_strategy_and_variant():
        tally, par = tally_of(scenario, trials), subject.game.par(scenario.rules)
        with playing(scenario):
            if par is not None:
                averages = {
                    Fraction(int(result), int(length) * scenario.scale)
                    for result, length in zip(*tally.result_and_length(), strict=True)
                }
                assert averages == {Fraction(par).limit_denominator(10_000)}
            if subject.case.audit:
                measures = subject.game.measures(scenario.rules)
                subject.case.audit(scenario.rules, by_measure(measures, tally.sums))


def test_every_strategy_is_described_and_every_decision_has_a_random_answer(subject):
    for name, strategies in subject.strategies.items():
        assert all(inspect.getdoc(strategy.function) for strategy in strategies), name
    answered = {strategy.view for strategy in subject.strategies["random"]}
    assert answered == {decision.view for decision in subject.game.decisions}


def test_the_stored_transcript_is_told_again(subject):
    lines = []
    for trial, rules in enumerate(subject.case.told or [{"preset": name} for name in subject.game.presets]):
        scenario = subject.scenario(rules, against="random")
        story = tell(Match(scenario), SEED, trial)
        assert story
        lines += [f"== {in_words(rules)} ==", *story, ""]
    path = Path(__file__).with_name("transcripts") / f"{subject.game.name}.txt"
    if os.environ.get("REFRESH_TRANSCRIPT") == subject.game.name:
        path.write_text("\n".join(lines), encoding="utf-8")
    advice = f"To write it, run this test with REFRESH_TRANSCRIPT={subject.game.name}."
    assert path.exists(), f"There is no transcript. {advice}"
    assert "\n".join(lines) == path.read_text(encoding="utf-8"), f"Is the change meant? {advice}"
