"""What the cards say for one move of a hand against another."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from cardsim.algorithms.advising.reasons import argued, chances
from cardsim.games.twenty_one.phrases import odds_in_words
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.advice import HandValue
from cardsim.games.twenty_one.solver.hands import shoe_of
from cardsim.games.twenty_one.standings import BUST, VALUES
from cardsim.games.twenty_one.views import BUY, BUY_MAX, SPLIT, STICK, SURRENDER, TWIST, value_name
from cardsim.model.advice import Point

_DRAWS = TWIST, BUY, BUY_MAX
_ADDED = {BUY: 1, BUY_MAX: 2, SPLIT: 1}  # first stakes
_LIKELY_TRICK = 0.1
_NUMBERS = {5: "five", 6: "six", 7: "seven"}


def busting(rules: TwentyOneRules, own: Sequence[int], seen: Sequence[int]) -> str:
    """The cards that bust a hand, and how many of them are left."""
    least = 22 - sum(own)
    if least > 10:
        return "no card can bust you"
    gone = [*own, *seen] if rules.packs else []
    left = [count - gone.count(value) for value, count in zip(VALUES, shoe_of(rules).counts, strict=True)]
    cards = "any card" if least == 1 else value_name(least) + " or more" * (least < 10)
    bad, pool = sum(left[least - 1 :]), sum(left)
    return f"{cards} busts you ({bad} {f'of the {pool} cards left' if rules.packs else f'in every {pool}'})"


def _points(
    rules: TwentyOneRules, found: HandValue, own: Sequence[int], shown: int, best: int, other: int
) -> Iterator[Point]:
    """Whatever might be said, the most telling first."""
    words, ours, theirs = rules.WORDS, found.outlooks[best], found.outlooks[other]
    do, instead, more = words.move(best), words.move(other), _ADDED.get(best, 0) - _ADDED.get(other, 0)
    busts = found.bankers_chances[found.bankers_standings == BUST].sum() / found.bankers_chances.sum()
    bank = f"the {words.bank} busts {busts:.0%} of the time"
    wins, losses = chances(ours.win, theirs.win), chances(ours.loss, theirs.loss)
    by_chance = [
        Point(
            ours.win - theirs.win,
            f"if you {do} you win {wins[0]} of the time, against {wins[1]} if you {instead}",
        ),
        Point(
            theirs.loss - ours.loss,
            f"if you {do} you lose {losses[0]} of the time, against {losses[1]} if you {instead}",
        ),
    ]
    if SURRENDER in (best, other):
        played, move = (theirs, instead) if best == SURRENDER else (ours, do)
        cost = f"{'more' if best == SURRENDER else 'less'} than giving up"
        often = f"you win {played.win:.0%} of the time and lose {played.loss:.0%}"
        yield Point(1, f"if you {move} {often}, which costs {cost}")
    if (pays := rules.payouts().get("Your trick", Fraction())) > 1:
        often, rival = chances(ours.trick, theirs.trick if more <= 0 else 0)
        name = f"{_NUMBERS[rules.hand.trick_cards]}-card trick"
        trick = f"if you {do} you make a {name} {often} of the time, and it pays {odds_in_words(pays)}"
        if more > 0:  # where most hands lose, it is the trick that makes a higher stake pay
            gap = ours.trick - _LIKELY_TRICK * (ours.win > ours.loss)
            yield Point(gap, f"{trick} on all that you stake, so stake more")
        gap = ours.trick - theirs.trick - _LIKELY_TRICK / 2
        yield Point(gap, f"{trick}. If you {instead} it is {rival}")
    if more:
        bold, move, sign = (ours, do, 1) if more > 0 else (theirs, instead, -1)
        won, lost = chances(bold.win, bold.loss)
        verdict = f"it pays to {words.stake} more" if more > 0 else f"it does not pay to {words.stake} more"
        yield Point(
            sign * (bold.win - bold.loss),
            f"if you {move} you win {won} of the time and lose {lost}, so {verdict}",
        )
    risk = busting(rules, own, [shown])
    if best == STICK and other in _DRAWS and sum(own) > 11:
        yield from (Point(gap, f"{risk}, and {bank}. So {said}") for gap, said in by_chance)
    if best in _DRAWS and other == STICK:
        cards = (
            f"{risk}, but {bank.replace('busts', 'busts only')}" if sum(own) > 11 else f"{risk}, and {bank}"
        )
        yield from (Point(gap, f"{cards}. So {said}") for gap, said in by_chance)
    if best == TWIST and other == BUY and not rules.hand.twist_after_buy:
        yield from (Point(gap, f"to {instead} gets you only one card, so {said}") for gap, said in by_chance)
    yield from by_chance


def hand_reason(
    rules: TwentyOneRules, found: HandValue, ranks: Sequence[int], shown: int, best: int, other: int
) -> str:
    """Why one move is to be made and not another. Nothing if there is only one."""
    worth, words = found.ways[0].worth, rules.WORDS
    if best == other:
        return ""
    if worth[best] < worth[other]:
        return f"to {words.move(other)} gains only until the {words.bank} learns that you do it"
    own = [min(rank, 10) for rank in ranks]
    close = (
        f"the chances are close, and with what each pays, to {words.move(best)} makes {worth[best]:+.3f} on"
        f" average, against {worth[other]:+.3f} if you {words.move(other)}"
    )
    return argued(_points(rules, found, own, min(shown, 10), best, other), close)
