"""The release number, which results and cluster workers carry."""

__version__ = "0.3.0"
