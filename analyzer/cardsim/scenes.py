"""What a game needs to show `cardsim play` a table. docs/your-own-game.md says how."""

from cardsim.model.blocks import Listing
from cardsim.model.scene import Scene, Spread, seat_label
from cardsim.model.story import glimpse, set_scene

__all__ = ["Listing", "Scene", "Spread", "glimpse", "seat_label", "set_scene"]
