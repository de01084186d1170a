"""The family by calculation. docs/methods.md explains the method.

It gives figures, and `findings` puts them into words. Each module needs only those above it:

1. `hands` lists every hand that a punter can reach, with its exact cards.
2. `chances` says how likely each is, together with each way in which the banker can end.
3. `play` goes over them forward, for how often each is met, and backward, for the best moves.
4. `exact` adds up every figure that the simulator measures, for any way to play.
5. `reply` finds the banker's best reply to a punter.
6. `equilibrium` finds best play for both sides at once.
7. `players` turns the strategies that users name into what those can calculate.
8. `charting` reduces play to a chart that a person can learn.
9. `advice` values the moves of one hand, and prices a strategy's mistakes.
"""
