"""Pelmanism, slowly and obviously. A card is (pack, rank, suit), so that no two are alike."""

from fractions import Fraction

RED = {"♦", "♥"}
STALL = 1000  # turn the same two cards as the last player, for as long as everybody does


def all_cards(rules):
    if rules["pairs"] != "none":
        return [(copy, picture, "") for picture in range(rules["pairs"]) for copy in range(2)]
    pack = [(rank, suit) for rank in range(1, 14) for suit in "♣♦♥♠"]
    pack += [("joker", "big"), ("joker", "little")] if rules["jokers"] else []
    return [(number, *card) for number in range(rules["decks"]) for card in pack]


def are_a_pair(rules, one, other):
    same_colour = (one[2] in RED) == (other[2] in RED)
    return one[1] == other[1] and (same_colour or rules["match"] == "rank")


def shuffled(cards, choose):
    """Each card is laid at the end, and then changes places with any card laid so far, or with itself."""
    layout = []
    for card in cards:
        layout.append(card)
        place = choose(range(len(layout)))
        layout[place], layout[-1] = card, layout[place]
    return layout


def play(rules, choose, decide, record):
    layout = shuffled(all_cards(rules), choose)
    on_table, seats = set(range(len(layout))), range(rules["players"])
    won = {seat: [] for seat in seats}
    shown = ()  # every card turned so far, and where
    seat = turns = misses = 0
    face_up, stalling = [], set()
    while on_table and misses < rules["stalemate"]:
        if seat not in stalling:
            answer = decide(seat, "turn", sorted(on_table) + [STALL] * (misses > 0), shown)
            stalling = stalling | {seat} if answer == STALL else set()
        if not stalling:
            seen_first = (*shown, (answer, layout[answer]))
            face_up = [answer, decide(seat, "turn", sorted(on_table - {answer}), seen_first)]
        if len(stalling) < len(seats):  # or else nobody is asked again
            shown += tuple((position, layout[position]) for position in face_up)
        turns += 1
        if are_a_pair(rules, *(layout[position] for position in face_up)):
            on_table -= set(face_up)
            won[seat].append(face_up)
            misses = 0
        else:
            seat, misses = (seat + 1) % len(seats), misses + 1

    pairs = [len(won[seat]) for seat in seats]
    assert 2 * sum(pairs) + len(on_table) == len(layout)
    record(None, "stalemates", 0, bool(on_table))
    for seat in seats:
        record(seat, "pairs_taken", 0, pairs[seat])
    return [turns] if len(seats) == 1 else shares_of_the_win(pairs, turns, record)


def shares_of_the_win(pairs, turns, record):
    shares = [Fraction(taken == max(pairs), pairs.count(max(pairs))) for taken in pairs]
    record(None, "game_turns", 0, turns)
    record(None, "starter_lead", 0, pairs[0] - Fraction(sum(pairs[1:]), len(pairs) - 1))
    for seat, share in enumerate(shares):
        record(seat, "win_by_seat", seat, share)
        record(seat, "pairs_by_seat", seat, pairs[seat])
    return shares
