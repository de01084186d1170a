"""Every game against hand-written C: whole commands on one thread, less their start-up."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, Timer, c_round, cardsim_command, hearts_deal, process, ratio

GAMES = [
    ("Brag, `threshold` all round: a deal", "brag", "threshold", 60e6, 2),
    ("Chase the Face, `threshold` all round: a game", "chase-the-face", "threshold", 8e6, 20),
    ("Black Maria, `high-cards+lowest` all round: a deal", "black-maria", "high-cards+lowest", 6e6, 12),
    ("Karnoeffel, random: a deal", "karnoeffel", "random", 10e6, 7),
    ("Knock Out Whist, random: a game", "knock-out-whist", "random", 3e6, 19),
    ("Pelmanism, `perfect`: a game", "pelmanism", "perfect", 3e6, 25),
]


def each_trial(line: str, trials: float) -> Timer:
    """Times one trial of a command, once its kernels are in the cache."""
    long, short = (process(cardsim_command(f"{line} --jobs 1 -n {n:.0f}")) for n in (trials, 1))
    long()
    start_up = min(short() for _ in range(3))
    return lambda: (long() - start_up) / trials


def all_round(game: str, strategy: str) -> str:
    """The command in which every seat plays alike."""
    return f"{game} --strategy {strategy} --against {strategy} --seat 1"


def measure() -> Iterator[Ratio]:
    hearts = each_trial(all_round("hearts --set pass-cards=0", "random"), 5e6)
    yield Ratio("Hearts, random, no passing: speed over `hearts.c`", ratio(hearts_deal, hearts), at_least=1)
    pontoon = ratio(c_round, each_trial("pontoon --stick 16", 3e8), 2)
    yield Ratio("`pontoon --stick 16`: speed over `baseline.c`", pontoon, at_least=6)
    for what, game, strategy, trials, most in GAMES:
        yield Ratio(
            f"{what}, in C rounds",
            ratio(each_trial(all_round(game, strategy), trials), c_round, 2),
            at_most=most,
        )
