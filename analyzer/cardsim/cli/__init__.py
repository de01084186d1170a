"""The command line. It parses, and calls the Python API."""

from cardsim.cli.app import main

__all__ = ["main"]
