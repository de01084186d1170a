"""`cardsim count`: play shoes on a flat bet, keep the results by count, and price any ramp from them."""
