"""Run a kernel on a GPU. Its draft is linked as for `specialise`, put inside `entry`, and emitted as PTX."""

from cardsim.errors import CardsimError


class NotOnGpuError(CardsimError):
    """Some work cannot be done on a GPU. The CPU can still do it."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"--device gpu cannot be used: {reason}. --device cpu gives the same figures.")
        self.reason = reason
