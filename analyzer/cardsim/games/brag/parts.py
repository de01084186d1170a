"""Brag in words, and where its solver, its advice and its fast path are found."""

from collections.abc import Iterator

from cardsim.games.brag.coarse import CRIB, LOOKING
from cardsim.games.brag.game import BET, GAME, LOOK, OPEN, RETIRE, SEE, Blind, BragRules, Turn, wild_cards
from cardsim.games.brag.hands import class_name
from cardsim.inputs.values import counted
from cardsim.model.advice import Heard, Point, Reason
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.cards import card_names
from cardsim.model.estimate import TOO_CLOSE, Estimate, Row
from cardsim.model.parts import Advice, League, Shortcut, Solver, Words, lazy
from cardsim.model.phrases import Phrase, either, so_many
from cardsim.model.scenario import Scenario
from cardsim.model.scene import Scene, seat_label

STRONG = 0.9  # a raise with a hand that beats more than this share is no bluff
_BLIND = (
    "Everybody starts blind, and may look before any turn of theirs. One who has looked pays double for every"
    " bet, and may not see while a blind player is in."
)


def _hands_in_words(rules: BragRules) -> str:
    if rules.ranking == "modern":
        top = "3s are highest, then aces down" if rules.best_prial == "three" else "aces are highest"
        return (
            f"From best to worst: prial (three of a kind; {top}), running flush, run"
            " (A-2-3 is highest, then A-K-Q down), flush, pair, high card."
        )
    if not wild_cards(rules):
        return "From best to worst: three of a kind, pair, high card. Runs and flushes count for nothing."
    return (
        f"The Braggers are wild: {card_names(wild_cards(rules))}. From best to worst: three of a kind,"
        " wild three, pair, wild pair, high card. Runs and flushes count for nothing."
    )


def heading(rules: BragRules) -> str:
    wild = f"{card_names(wild_cards(rules))} wild" if wild_cards(rules) else "nothing wild"
    parts = [f"{rules.players} players", "modern ranking" if rules.ranking == "modern" else wild]
    if rules.ante:
        parts.append(f"ante {rules.ante}")
    parts.append(f"stakes up to {rules.max_stake}")
    house_rules = {
        "double to see": rules.see_cost == "double",
        f"opening stake {rules.opening_stake}": rules.opening_stake > 1,
        "the dealer chooses his stake": rules.dealer_chooses,
        "blind": rules.blind,
        "only two may see": rules.see_with == "two",
        "asker loses a tie": rules.tied_see == "asker-loses",
        "aces the best prial": rules.ranking == "modern" and rules.best_prial == "ace",
    }
    parts += [words for words, applies in house_rules.items() if applies]
    return " · ".join([*parts, counted(rules.circuits, "circuit")])


def rules_in_words(rules: BragRules) -> list[str]:
    ante = f" Everybody adds an ante of {rules.ante}." if rules.ante else ""
    raising = f" raise it as far as {rules.max_stake} and pay that;" if rules.max_stake > 1 else ""
    opening = f"{rules.opening_stake}" + f" to {rules.max_stake}, as he chooses," * rules.dealer_chooses
    start = "that" if rules.dealer_chooses else opening
    price = "twice the stake" if rules.see_cost == "double" else "the stake and one more"
    return [
        f"{rules.players} players get three cards each, aces high."
        f" The dealer puts {opening} in the"
        f" pool.{ante}",
        _hands_in_words(rules),
        f"The stake starts at {start}, and every turn costs it afresh. Starting on the"
        f" dealer's left, you may retire; match the stake;{raising} or see, for {price}.",
        *([_BLIND] if rules.blind else []),
        "Seeing shows every hand still in. It is allowed from the dealer's first turn onwards"
        + (", once only two are left." if rules.see_with == "two" else ".")
        + (" Whoever pays to see loses a tie." if rules.tied_see == "asker-loses" else ""),
        f"The hands are also shown after {counted(rules.circuits, 'circuit')}. The best takes"
        " the pool, and equal hands share it.",
        "A player who is left alone takes the pool unseen.",
    ]


def meaning(rules: BragRules, value: Estimate) -> str:
    if value.margin and not value.is_clear:
        return TOO_CLOSE
    units = f"{abs(value.mean) * 100:,.{0 if abs(value.mean) >= 0.1 else 1}f}"
    if float(units.replace(",", "")) == 0:
        return "you about break even"
    return f"you {'win' if value.mean > 0 else 'lose'} about {units} units in 100 deals"


def remarks(scenario: Scenario, row: Row) -> list[Block]:
    if not scenario.opening:
        return []
    chance = row.figures["best_hand"].text(percent=True)
    return [
        Text(f"Among {scenario.rules.players} players it is the best hand, or equal, in {chance} of deals.")
    ]


def assumptions(scenario: Scenario) -> list[str]:
    if not scenario.opening:
        return []
    own, others = (each.name(scenario.rules) for each in (scenario.player, scenario.against))
    return [
        f"The others play {others}, and you go on as {own} would."
        " Against other play, another move may be best."
    ]


def points(rules: BragRules, turn: object, best: int, other: int) -> Iterator[Point]:
    """What the strength of a hand says for giving it up, for staying in, or for raising."""
    if not isinstance(turn, Turn) or turn.blind:
        return
    beaten, rivals = turn.percentile / 100, turn.still_in - 1
    price = (
        turn.see_cost if SEE in (best, other) and RETIRE in (best, other) else max(best, other) * turn.price
    )
    odds, hand = price / (turn.pool + price), f"your {class_name(turn.hand_class)} beats"
    at_random = beaten**rivals  # roughly, if nobody's bet meant anything
    if best == RETIRE:
        said = f"{hand} only {beaten:.0%} of hands, with {counted(rivals, 'other')} still in"
        yield Point(odds - at_random, f"{said}: too few to pay {price} towards a pool of {turn.pool}")
        staked = (
            f"{hand} {beaten:.0%} of all hands, but those who stay in at these stakes hold better than most"
        )
        yield Point(turn.still_in > 1 and any(bet > 0 for bet in turn.bets), staked)
    elif best > turn.stake and beaten < 0.5:
        cheaply = ", at the least cost" if other > best else ""
        yield Point(1, f"{hand} only {beaten:.0%} of hands, so its best hope is to bluff them out{cheaply}")
    elif other == RETIRE:
        yield Point(
            at_random - odds,
            f"{hand} {beaten:.0%} of hands, and {price} keeps you in for a pool of {turn.pool}",
        )
    elif best > max(other, turn.stake):
        yield Point(beaten - STRONG, f"{hand} {beaten:.1%} of hands, so make the others pay to stay in")


def choices(turn: Turn) -> str:
    """The legal answers in words."""
    words = ["RETIRE", f"{turn.stake} to match"]
    if turn.stake < turn.max_stake:
        least = turn.stake + 1
        words.append(f"{least} to raise" if least == turn.max_stake else f"{least}–{turn.max_stake} to raise")
    if turn.may_see:
        words.append("SEE")
    return ", ".join(words)


def spell(move: int) -> str:
    """An answer in words."""
    return {RETIRE: "RETIRE", SEE: "SEE"}.get(move, f"a stake of {move}")


def describe(turn: Turn) -> str:
    """The situation in words."""
    hand = "is blind" if turn.blind else f"holds {card_names(turn.cards)} ({class_name(turn.hand_class)})"
    return (
        f"seat {turn.seat + 1} of {turn.players} {hand} in circuit {turn.circuit + 1},"
        f" with {turn.still_in} still in,"
        f" a pool of {turn.pool} and a stake of {turn.stake}."
    )


def describe_blind(blind: Blind) -> str:
    """The situation of a player who is offered a look."""
    return f"seat {blind.seat + 1} is blind, with a pool of {blind.pool} and a stake of {blind.stake}."


def say(turn: Turn, move: int) -> str:
    """A move as a player would say it."""
    return {RETIRE: "retire", SEE: "see", turn.stake: "match"}.get(move, f"raise to {move}")


def kind_of(turn: Turn, move: int) -> int:
    """What a move says of a hand: it gives up, it stays, or it raises."""
    if move == RETIRE:
        return 0
    return 2 if move > turn.stake else 1


def _seat_row(view: Turn | Blind, seat: int) -> list[str]:
    bets = view.bets[seat :: view.players].tolist()
    roles = seat == view.seat and "you", seat == view.players - 1 and "dealer"
    state = "retired" if RETIRE in bets else "blind" if view.blind_seats >> seat & 1 else ""
    return [seat_label(seat, *roles), ", then ".join(str(bet) for bet in bets if bet > 0), state]


def picture_of_pool(view: Turn | Blind) -> Scene:
    """What everybody can see."""
    return [
        Listing(["", "Bet", ""], [_seat_row(view, seat) for seat in range(view.players)]),
        f"Circuit {view.circuit + 1} of {view.circuits}. The pool is {view.pool}, of which you paid"
        f" {view.paid}, and the stake is {view.stake}.",
    ]


def picture(turn: Turn) -> Scene:
    """What a player can see."""
    hand = "You are blind." if turn.blind else f"Your hand: {turn.cards} ({class_name(turn.hand_class)})."
    to_see = f", and to see {turn.see_cost}" if turn.may_see else ""
    return [*picture_of_pool(turn), f"{hand} To match costs {turn.stake * turn.price}{to_see}."]


BET.choices, BET.spell, BET.say = choices, spell, say
BET.describe, BET.picture = describe, picture
OPEN.picture = lambda opening: ["You deal, and nobody has a card yet."]
LOOK.describe, LOOK.picture = describe_blind, picture_of_pool
BET.coarse, LOOK.coarse = CRIB, LOOKING
KEYS: dict[str, Phrase] = {
    "players": so_many("player"),
    "ranking": {"braggers": "pairs and threes, with wild cards", "modern": "runs and flushes count"},
    "braggers": {"none": "no wild cards", "": "{} wild"},
    "ante": {"0": "no ante", "": "an ante of {}"},
    "max-stake": "stakes up to {}",
    "see-cost": {"plus-one": "seeing costs one more", "double": "seeing costs double"},
    "circuits": so_many("circuit"),
    "opening-stake": "the dealer stakes {}",
    "dealer-chooses": either("the dealer chooses his stake", "a fixed opening stake"),
    "blind": either("blind play", "no blind play"),
    "see-with": {"any": "see at any table", "two": "see only when two are left"},
    "tied-see": {"share": "equal hands share", "asker-loses": "whoever sees loses a tie"},
    "best-prial": {"three": "threes are the best prial", "ace": "aces are the best prial"},
}
GAME.words = Words(heading, rules_in_words, meaning, remarks, assumptions=assumptions, keys=KEYS)
GAME.solver = Solver(
    solve=lazy(__package__, "advice:solve"),
    defaults={"players": 2},
    best=lazy(__package__, "coaching:calculated"),
    simple="sound",
    crib=lazy(__package__, "table_crib:crib"),
)
GAME.advice = Advice(
    lazy(__package__, "advice:first_moves"),
    lazy(__package__, "advice:standing"),
    strategy=lazy(__package__, "coaching:adviser"),
    judge=lazy(__package__, "coaching:judge"),
    can_judge=lazy(__package__, "coaching:can_judge"),
    position=lazy(__package__, "coaching:position"),
    needs_position=lambda rules: rules.blind or rules.dealer_chooses,
    heard={"bet": Heard.TELLINGLY, "look": Heard.PLAINLY, "open": Heard.PLAINLY},
    kind_of=kind_of,
    reasons={"win": Reason("takes the pool in {} of deals", True)},
    points=points,
    rivals=("pot-odds", "percentile"),
    naive=("threshold", "percentile:stay-above=95"),
    fact=("best_hand", "You were dealt the best hand, or an equal, in {} of the deals that fit."),
)
GAME.fewest_cards = lambda rules: 3 * rules.players
GAME.fast_path, GAME.fast_from = lazy(__package__, "fast:groups"), 2_000_000
GAME.league = League(twins=lambda rules: () if rules.blind else ("stay-blind", "look-first"))
GAME.shortcuts = (
    Shortcut(
        "raise-with",
        "Raise by 1 with this class of hand or better.",
        strategy="threshold",
    ),
    Shortcut(
        "stay-with",
        "Retire with less than this class of hand.",
        strategy="threshold",
    ),
)
GAME.examples = (
    "cardsim brag --raise-with pair --stay-with wild-pair",
    "cardsim brag --rules modern --strategy bluffer:rate=0..0.3..0.1",
    "cardsim solve brag -o crib.pdf",
    'cardsim solve brag --hand "KS KH 4D"',
)
