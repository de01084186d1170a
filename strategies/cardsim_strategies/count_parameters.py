"""The parameters of `count`, which are the same in every game that has it."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, Says

Count = Annotated[int, Between(-40, 40)]
Rounding = Literal["floor", "truncate", "nearest"]
Estimate = Annotated[Literal["exact", "half", "whole"], Says("decks left: {}")]
System = Annotated[str, Says()]
Ramp = Annotated[str, Says("bets of {}")]
Indices = Annotated[str, Says("index plays: {}")]
Leave = Annotated[Count, Says("sit out at {} or less")]
Table = NDArray[np.float64]
Start = Annotated[Count, Says("from a count of {}")]
RAMP = "1/2/4/6/8"
