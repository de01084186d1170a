"""The release number, which results and cluster workers carry."""

__version__ = "0.3.0"


def release(version: str) -> list[int]:
    """The first two numbers of a version, which sort as releases do."""
    return [int(number) for number in version.split(".")[:2]]
