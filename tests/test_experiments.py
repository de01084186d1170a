"""The shipped studies still read, and their reports are there and current."""

import re
from decimal import Decimal

import pytest

import cardsim
from cardsim.commands import run as studies
from cardsim.inputs.workspace import found_from
from manual import ROOT

STUDIES = sorted((ROOT / "experiments").glob("*.toml"))
# All of them would take two minutes. These cover each solver that is quick, and a simulation.
REMADE = ["chase-the-face-le-her", "pontoon-five-games-compared", "karnoeffel-named-cards"]
# Pontoon's equilibrium is approximate, and a processor's rounding moves it a little. What a poor
# punter gives up to it was seen to differ by 0.005 among OpenBLAS's kernels, which can turn the last digit.
GIVEN_UP = re.compile(r"(?<=\| Punter: )([a-z ]+ \|) ([\d.]+)")


@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.stem)
def test_a_study_can_be_planned_and_has_a_report_that_the_index_links_to(study, tmp_path):
    read = studies.read_study(study)
    assert len(studies._plan_study(read, tmp_path, {}, found_from)) == len(read.questions)
    report = (ROOT / "reports" / f"{study.stem}.md").read_text(encoding="utf-8")
    assert [ask.title for ask in read.questions if ask.title not in report] == []
    assert f"({study.stem}.md)" in (ROOT / "reports/README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", REMADE)
@pytest.mark.slow
def test_a_report_is_what_its_study_makes(name, tmp_path):
    cardsim.run(ROOT / "experiments" / f"{name}.toml", output=tmp_path)
    made, kept = (
        (folder / f"{name}.md").read_text(encoding="utf-8") for folder in (tmp_path, ROOT / "reports")
    )
    remedy = "run: cardsim run experiments/*.toml -o reports"
    assert GIVEN_UP.sub(r"\1", made) == GIVEN_UP.sub(r"\1", kept), remedy
    for (_, new), (_, old) in zip(GIVEN_UP.findall(made), GIVEN_UP.findall(kept), strict=True):
        assert abs(Decimal(new) - Decimal(old)) <= Decimal("0.01"), remedy
