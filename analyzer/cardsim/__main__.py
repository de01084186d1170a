"""`python -m cardsim`."""

from cardsim.cli import main

main()
