"""Knock Out Whist, slowly and obviously."""

from reference.tricks import code, deal, full_pack, suit_to_follow


def play_trick(order, hands, dogs, is_last, decide, knows):
    trick = []
    for seat in (seat for seat in order if hands.get(seat)):
        known = tuple(hands[seat]), tuple(trick), knows
        if seat not in dogs:
            choices = {code(card): card for card in suit_to_follow(hands[seat], trick)}
            trick.append((seat, choices[decide(seat, "play", choices, known)]))
        elif is_last or decide(seat, "dog", [0, 1], known):
            trick.append((seat, hands[seat][0]))
    for seat, card in trick:
        hands[seat].remove(card)
    return trick


def play_hand(everybody, seats, dogs, has_mercy, leader, size, names_trumps, choose, decide):
    """The tricks that each seat takes."""
    pack = full_pack()
    hands = {seat: deal(pack, 1 if seat in dogs else size, choose) for seat in seats}
    turned = None if names_trumps else choose(pack)
    standing = (*seats, dogs, has_mercy)
    trumps = turned[1] if turned else decide(leader, "trumps", range(4), (*hands[leader], standing))
    tricks, earlier = dict.fromkeys(seats, 0), []
    for number in range(1, size + 1):
        order, knows = everybody[leader:] + everybody[:leader], (trumps, turned, size, standing, *earlier)
        trick = play_trick(order, hands, dogs, number == size, decide, knows)
        led = trick[0][1][1]
        winner = max((suit == trumps, suit == led, rank, seat) for seat, (rank, suit) in trick)[-1]
        tricks[winner] += 1
        leader = winner + 1 if winner in dogs else winner
        earlier.extend(trick)
    return tricks


def play(rules, choose, decide, record):
    everybody = list(range(rules["players"]))
    seats, leader, dogs, all_dogs, roles = everybody, 0, (), (), {}
    endings, totals = dict.fromkeys(everybody, "You win"), dict.fromkeys(everybody, 0)
    for number, size in enumerate(range(rules["cards"], 0, -1), start=1):
        if number == 2:
            roles = {
                seat: f"{len(seats)} left, you {'lead' if seat == leader else 'follow'}" for seat in seats
            }
        names_trumps = number > 1 and rules["trumps"] == "chosen"
        has_mercy = rules["dogs-life"] and not all_dogs
        tricks = play_hand(everybody, seats, dogs, has_mercy, leader, size, names_trumps, choose, decide)
        for seat in dogs:
            record(seat, "dog_survives", 0, tricks[seat] > 0)
        failed = tuple(seat for seat in seats if not tricks[seat])
        dogs = failed if has_mercy and size not in tricks.values() else ()
        all_dogs += dogs
        totals |= {seat: totals[seat] + tricks[seat] for seat in seats}
        endings |= {seat: f"Out in hand {number}" for seat in failed if seat not in dogs}
        seats = [seat for seat in seats if tricks[seat] or seat in dogs]
        leader = choose([seat for seat in seats if tricks[seat] == max(tricks.values())])
        if len(seats) == 1:
            break

    (winner,) = seats
    for seat in everybody:
        record(seat, "by_seat", seat, seat == winner)
        record(seat, "ending", endings[seat], totals[seat])
        if rules["dogs-life"]:
            record(seat, "dog", 0, seat in all_dogs)
        if seat in roles:
            record(seat, "second_hand", roles[seat], seat == winner)
    return [int(seat == winner) for seat in everybody]
