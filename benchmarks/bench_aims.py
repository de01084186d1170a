"""Every game against hand-written C: whole commands on one thread, less their start-up."""

from collections.abc import Iterator, Mapping

from benchmarks.harness import Ratio, Timer, c_round, cardsim_command, hearts_deal, process, ratio, shoe_round

WITHOUT_BMI2 = {"NUMBA_CPU_NAME": "x86-64-v2"}


def all_round(game: str, strategy: str) -> str:
    """The command in which every seat plays alike."""
    return f"{game} --strategy {strategy} --against {strategy} --seat 1"


# What people type: the trials to time, the most C rounds that one may take, and the aim.
TYPED = {
    "pontoon --strategy equilibrium --bank equilibrium": (1e8, 2, 0.3),
    "pontoon --stick 16 --by total": (6e7, 2, 0.5),
    "brag --seat 1": (4e7, 2.5, 1),
    "black-maria --seat 1": (5e6, 15, 8),
    "chase-the-face --seat 1": (5e6, 20, 8),
    "knock-out-whist --seat 1": (5e6, None, None),
    "karnoeffel --seat 1": (1e7, None, None),
    "pelmanism --seat 1": (2e6, 60, 30),
}
SIMPLEST = [
    ("Brag, `threshold` all round: a deal", "brag", "threshold", 60e6, 2),
    ("Chase the Face, `threshold` all round: a game", "chase-the-face", "threshold", 8e6, 20),
    ("Black Maria, `high-cards+lowest` all round: a deal", "black-maria", "high-cards+lowest", 6e6, 12),
    ("Karnoeffel, random: a deal", "karnoeffel", "random", 10e6, 7),
    ("Knock Out Whist, random: a game", "knock-out-whist", "random", 3e6, 19),
    ("Pelmanism, `perfect`: a game", "pelmanism", "perfect", 3e6, 25),
]


def each_trial(line: str, trials: float, env: Mapping[str, str] | None = None) -> Timer:
    """Times one trial of a command, once its kernels are in the cache."""
    long, short = (process(cardsim_command(f"{line} --jobs 1 -n {n:.0f}"), env) for n in (trials, 1))
    long()
    start_up = min(short() for _ in range(3))
    return lambda: (long() - start_up) / trials


def measure() -> Iterator[Ratio]:
    pontoon = ratio(c_round, each_trial("pontoon --stick 16", 1e9), 3)
    yield Ratio("`pontoon --stick 16`: speed over `baseline.c`", pontoon, at_least=6)
    shoe = ratio(shoe_round, each_trial("blackjack --set penetration=75% --strategy count", 2e8), 3)
    yield Ratio("Counting from a shoe: speed over `shoe.c`", shoe, at_least=1.5, aim=4)
    hearts = all_round("hearts --set pass-cards=0", "random")
    speed = ratio(hearts_deal, each_trial(hearts, 1e7), 3)
    yield Ratio("Hearts, random, no passing: speed over `hearts.c`", speed, at_least=1.1, aim=3)
    speed = ratio(hearts_deal, each_trial(hearts, 5e6, WITHOUT_BMI2), 3)
    yield Ratio("The same, compiled without BMI2", speed, at_least=0.5, aim=1)
    for line, (trials, most, aim) in TYPED.items():
        yield Ratio(
            f"`{line}`, in C rounds", ratio(each_trial(line, trials), c_round, 3), at_most=most, aim=aim
        )
    for what, game, strategy, trials, most in SIMPLEST:
        time = ratio(each_trial(all_round(game, strategy), trials), c_round, 2)
        yield Ratio(f"{what}, in C rounds", time, at_most=most)
