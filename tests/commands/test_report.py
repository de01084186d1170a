import json
import re
import shlex

import pytest

import cardsim
from browser import chromium, layouts, needs_browser
from cardsim import CardsimError
from cardsim.cli.app import run as cli
from cardsim.commands.report import draft as draft
from cardsim.commands.report.edge import agreement
from cardsim.engine.planning.registry import find_game
from cardsim.model.blocks import Bars, Chart, Fan, Heading, Heat, Listing, Text
from cardsim.model.estimate import Estimate
from pdfs import pages

CASINO = {"rules": "casino", "set": "decks=infinite"}
CASINO_EDGE = 0.00293744  # by exact enumeration of the rules
SECTIONS = [
    "The edge",
    "The rules",
    "How to play",
    "Where the money goes",
    "What each rule is worth",
    "Simple strategies",
    "An evening's play",
    "How this was made",
]


@pytest.fixture(scope="module")
def casino():
    return cardsim.report("pontoon", n=4e5, seed=1, bankroll=20, rounds=100, **CASINO)


@pytest.fixture
def few_variations(monkeypatch):
    game = find_game("pontoon")
    monkeypatch.setattr(game, "bank", game.bank._replace(variations=lambda rules: {"ties": ["push"]}))


def sections(report):
    found = {}
    for block in report.blocks()[1:]:
        if isinstance(block, Heading) and block.level == 1:
            blocks = found[block.text] = []
        else:
            blocks.append(block)
    return found


def first(kind, blocks):
    return next(block for block in blocks if isinstance(block, kind))


def rows(report, section):
    return report.table[report.table.section == section].set_index("label")


def test_the_sections_come_in_order_with_the_edge_first(casino):
    found = sections(casino)
    assert list(found) == SECTIONS
    assert found["The edge"][0].text.startswith("With best play, the house edge is 0.2937%")
    assert first(Chart, found["How to play"]).rows
    assert first(Fan, found["An evening's play"]).quantiles[0.5][0] == 20


def test_calculation_and_simulation_check_each_other(casino):
    exact, simulated = rows(casino, "edge").itertuples()
    assert exact.house_edge == pytest.approx(CASINO_EDGE, abs=1e-8)
    assert simulated.house_edge == pytest.approx(CASINO_EDGE, abs=4 * simulated.house_edge_se)
    assert simulated.edge_per_wager == pytest.approx(
        exact.edge_per_wager, abs=4 * simulated.edge_per_wager_se
    )


@pytest.mark.parametrize(("gap", "words"), [(1.9, "agree"), (2.5, "by chance"), (5, "Do not rely")])
def test_a_disagreement_is_owned_up_to(gap, words):
    assert words in agreement(Estimate(0.0), Estimate(gap, se=1, margin=1.96))


def test_the_outcomes_share_out_the_whole_result(casino):
    shares = [each["share"] for each in json.loads(casino.text("json"))["outcomes"]]
    assert sum(shares) == pytest.approx(-CASINO_EDGE, abs=1e-8)


def test_every_single_round_key_is_priced_with_best_play_afresh(casino):
    priced = rows(casino, "rules")
    keys = {label.partition("=")[0] for label in priced.index[1:]}
    assert set(find_game("pontoon").rules.declared()) - keys <= {
        "shuffle",
        "bank-passes",
        "kitty",
        "max-kitty",
        "min-stake",
        "sitting",
        "players",
        "removed",
    }
    solved = cardsim.solve("pontoon", rules="casino", set="decks=infinite,ties=push").table.house_edge[0]
    bars = first(Bars, sections(casino)["What each rule is worth"])
    assert bars.series.values[bars.labels.index("ties stand off")] == pytest.approx(
        CASINO_EDGE - solved, abs=1e-8
    )
    assert list(bars.series.values) == sorted(bars.series.values, reverse=True)


def test_a_given_strategy_is_reported_on_and_set_against_best_play(few_variations):
    report = cardsim.report("pontoon", stick=16, bank="rule", n=1e4, seed=1)
    fixed, *_ = sections(report)["The edge"]
    assert fixed.text.startswith("Playing threshold (stick on 16) against a banker who sticks on 17")
    assert "the house edge is 16.5576%" in fixed.text
    strategies = rows(report, "strategies")
    assert strategies["mean"]["threshold:stick=18"] == pytest.approx(-0.17472569, abs=1e-8)  # by enumeration
    assert strategies["mean"].idxmax() == "optimal"
    assert strategies.se["random"] > 0


def test_at_the_table_everything_is_simulated(few_variations):
    report = cardsim.report(
        "pontoon", rules="british-table", bank="rule", set="decks=1,sitting=20", n=4000, seed=1, rounds=30
    )
    assert list(sections(report)) == SECTIONS
    assert (report.table.house_edge_se > 0).all()
    # The bank passes round, so the overall profit is always 0. The punter's edge still moves.
    assert first(Bars, sections(report)["What each rule is worth"]).labels == ["ties stand off"]
    shares = [each["share"] for each in json.loads(report.text("json"))["outcomes"]]
    assert sum(shares) == pytest.approx(rows(report, "edge")["mean"].iloc[0])


def test_the_printed_command_makes_the_same_page(tmp_path, capsys, few_variations):
    report = cardsim.report("pontoon", "book", rules="simple", set={"decks": "infinite"}, n=2000, rounds=5)
    report.save(tmp_path / "python.html")
    command = shlex.split(report.blocks()[-1].text)
    assert cli([*command[1:], "--jobs", "1", "-o", str(tmp_path / "command.html")]) == 0
    assert re.findall(r"^\w.*", capsys.readouterr().out, re.M)[1] == "The edge"
    pages = [(tmp_path / name).read_text(encoding="utf-8") for name in ("python.html", "command.html")]
    assert len({re.sub("<pre>.*</pre>", "", page) for page in pages}) == 1


def test_a_game_between_players_has_its_seats_league_and_breakdowns():
    report = cardsim.report(
        "chase-the-face", rules="le-her", swap_below=8, against="threshold", n=2e4, seed=1
    )
    found = sections(report)
    assert list(found)[:5] == [
        "The result",
        "The edge of each seat",
        "The rules",
        "The league",
        "How to play",
    ]
    seats = rows(report, "seats")
    assert seats["mean"].sum() == pytest.approx(1)
    assert first(Bars, found["The edge of each seat"]).series.values == pytest.approx(
        list(seats["mean"] - 0.5)
    )
    assert "threshold (swap below 8)" in first(Heat, found["The league"]).rows
    assert first(Listing, found["In detail"]).rows


def test_ctrl_c_keeps_the_sections_that_were_finished(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(draft.Draft, "evaluate", interrupt)
    with pytest.raises(cardsim.Interrupted) as stop:
        cardsim.report("pontoon", n=1000, **CASINO)
    assert list(sections(stop.value.results)) == SECTIONS[:4]
    assert stop.value.results.blocks()[-1] == Text("PARTIAL REPORT: it was stopped here.", aside=True)


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("pontoon", {"stick": "15..17"}, "one strategy under one set of rules"),
        ("pontoon", {"bankroll": 0}, "--bankroll cannot be '0'"),
        ("pontoon", {"rounds": "1M"}, "the most is 10,000"),
        ("pontoon", {"exact": True}, "no use for --exact"),
        ("brag", {"bankroll": 10}, "not played against a bank"),
    ],
)
def test_bad_input_is_refused(game, options, message):
    with pytest.raises(CardsimError, match=message):
        cardsim.report(game, **options)


@needs_browser
def test_the_page_reads_on_a_phone_and_a_desktop_and_prints(casino, tmp_path):
    page = tmp_path / "casino.html"
    casino.save(page)
    for layout in layouts(page, [360, 1000]):
        assert layout["headings"][1:] == SECTIONS
        assert (layout["overflow"], layout["scrolling_tables"], layout["plots"]) == (0, 0, 5)
        assert layout["smallest_plot_text"] >= 9.5
        assert all(address.startswith(("#", "data:")) for address in layout["addresses"])
        assert "script" not in layout["tags"]
    chromium(page, f"--print-to-pdf={tmp_path / 'casino.pdf'}")
    assert 3 <= len(re.findall(rb"/Type /Page\b", (tmp_path / "casino.pdf").read_bytes())) <= 10


def test_the_pdf_is_the_whole_report_with_the_crib_on_a_page_of_its_own(casino, tmp_path):
    casino.save(tmp_path / "casino.pdf")
    found = pages(tmp_path / "casino.pdf")
    assert "Pontoon" in found[0] and f"{CASINO_EDGE:.4%}" in found[0]
    for number, page in enumerate(found, 1):
        assert f"Page {number} of {len(found)}" in page
    for block in casino.blocks():
        if isinstance(block, Heading | Text) and block != Heading(casino.title()):
            assert block.text[:30] in " ".join(found)
    (crib,) = (page for page in found if "Hard totals" in page)
    assert "Pairs" in crib and "house edge" not in crib.lower()


def test_a_named_plot_is_still_one_picture(casino, tmp_path):
    for kind, words in ("crib", "Hard totals"), ("money", "Your best earner"):
        casino.save(tmp_path / "one.pdf", kind)
        (page,) = pages(tmp_path / "one.pdf")
        assert words in page
    assert cli(["report", "pontoon", "--plot", "cribb"]) == 2
