"""What a reader could select in a PDF."""

from pypdf import PdfReader


def pages(path):
    """The text of each page, with single spaces."""
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]
