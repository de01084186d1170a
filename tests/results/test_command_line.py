import toy
from cardsim.results.command_line import command_line


def test_python_values_are_spelt_as_they_would_be_typed():
    rules = {"preset": "casino", "min_stick": 16, "split_pontoon": False}
    assert command_line("pontoon", rules=rules, stick=[15, 17], n=1e6, exact=False, jobs=2, seat=None) == (
        "cardsim pontoon --rules casino --set min-stick=16 --set split-pontoon=no --stick 15,17 -n 1000000"
    )


def test_strategies_are_repeated_quoted_and_named_by_their_files():
    assert command_line("toy", strategy=[toy.coin, "my chart.csv"], pass_="duck") == (
        "cardsim toy --strategy toy.py:coin --strategy 'my chart.csv' --pass duck"
    )
