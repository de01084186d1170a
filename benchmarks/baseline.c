/* The yardstick: one fixed question, answered as a careful C programmer would.
 * British Pontoon, one pack shuffled for every round, one punter who twists up to a threshold.
 *
 * Usage: baseline ROUNDS THRESHOLD
 * Prints the punter's mean profit and the processor time of a round, in seconds.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PACK = 52, BANKER_STICKS = 17 };
enum { BUST = 0, TRICK = 30, PONTOON = 31 }; /* any other hand is its total */

typedef struct {
    uint64_t counter;
    uint32_t used;
} Dealer;

static uint8_t pips[PACK];

/* Shuffles lazily: each card costs one SplitMix64 word and one swap. */
static inline int deal(Dealer *dealer) {
    uint64_t word = dealer->counter += UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    uint32_t top = dealer->used++;
    uint32_t chosen = top + (uint32_t)((word >> 32) * (PACK - top) >> 32);
    uint8_t card = pips[chosen];
    pips[chosen] = pips[top];
    return pips[top] = card;
}

static inline int finish_hand(Dealer *dealer, int threshold) {
    int first = deal(dealer), second = deal(dealer);
    int low = first + second, has_ace = (first == 1) | (second == 1);
    if (has_ace && low == 11) return PONTOON;
    for (int held = 2; held < 5; held++) {
        int best = low + 10 * (has_ace & (low < 12));
        if (best >= threshold) return best;
        int card = deal(dealer);
        low += card;
        if (low > 21) return BUST;
        has_ace |= card == 1;
    }
    return TRICK;
}

static inline int play_round(Dealer *dealer, int threshold) {
    dealer->used = 0;
    int banker = finish_hand(dealer, BANKER_STICKS);
    if (banker == PONTOON) return -2;
    int punter = finish_hand(dealer, threshold);
    if (punter == BUST) return -1;
    if (punter > banker) return punter >= TRICK ? 2 : 1;
    return banker == TRICK ? -2 : -1;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int64_t rounds = atoll(argv[1]), profit = 0;
    int threshold = atoi(argv[2]);
    for (int card = 0; card < PACK; card++) pips[card] = card % 13 < 9 ? card % 13 + 1 : 10;
    Dealer dealer = {0, 0};
    clock_t began = clock();
    for (int64_t left = rounds; left > 0; left--) profit += play_round(&dealer, threshold);
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    printf("%.6f %.6e\n", (double)profit / rounds, seconds / rounds);
    return 0;
}
