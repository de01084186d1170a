"""Knock Out Whist, slowly and obviously."""

from reference.tricks import deal, full_pack, play_trick, suit_to_follow


def play_hand(seats, leader, size, names_trumps, choose, decide):
    """The tricks that each seat takes."""
    pack = full_pack()
    hands = {seat: deal(pack, size, choose) for seat in seats}
    turned = None if names_trumps else choose(pack)
    trumps = turned[1] if turned else decide(leader, "trumps", range(4), (*hands[leader], *seats))
    tricks, earlier = dict.fromkeys(seats, 0), []
    for _ in range(size):
        order = seats[seats.index(leader) :] + seats[: seats.index(leader)]
        trick = play_trick(
            order, hands, suit_to_follow, decide, lambda seat: (trumps, turned, *seats, *earlier)
        )
        led = trick[0][1][1]
        leader = max((suit == trumps, suit == led, rank, seat) for seat, (rank, suit) in trick)[-1]
        tricks[leader] += 1
        earlier.extend(trick)
    return tricks


def play(rules, choose, decide, record):
    everybody = list(range(rules["players"]))
    seats, leader = everybody, 0
    endings, totals, roles = dict.fromkeys(everybody, "You win"), dict.fromkeys(everybody, 0), {}
    for number, size in enumerate(range(rules["cards"], 0, -1), start=1):
        if number == 2:
            roles = {
                seat: f"{len(seats)} left, you {'lead' if seat == leader else 'follow'}" for seat in seats
            }
        tricks = play_hand(seats, leader, size, number > 1 and rules["trumps"] == "chosen", choose, decide)
        for seat in seats:
            totals[seat] += tricks[seat]
            if not tricks[seat]:
                endings[seat] = f"Out in hand {number}"
        seats = [seat for seat in seats if tricks[seat]]
        leader = choose([seat for seat in seats if tricks[seat] == max(tricks.values())])
        if len(seats) == 1:
            break

    (winner,) = seats
    for seat in everybody:
        record(seat, "by_seat", seat, seat == winner)
        record(seat, "ending", endings[seat], totals[seat])
        if seat in roles:
            record(seat, "second_hand", roles[seat], seat == winner)
    return [int(seat == winner) for seat in everybody]
