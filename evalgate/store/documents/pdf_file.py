"""Extracts the text of a PDF file with pypdf. Only reading a PDF imports this module."""

import io
import logging

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

from evalgate.model import limits
from evalgate.model.errors import InputError


def extract_pdf_text(content: bytes) -> str:
    """Return the text of the pages, with a blank line between them. Raises InputError, without the file's name."""
    if b"%PDF-" not in content[:1024]:
        raise InputError("is not a PDF file. Export it as PDF again.")
    # pypdf logs each flaw that it works around, which is nothing that the user has to act on.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(content))
        _check_size(reader)
        return "\n\n".join(page.extract_text() for page in reader.pages)
    except InputError:
        raise
    except (DependencyError, FileNotDecryptedError):
        raise InputError("is encrypted. Save a copy without a password or restrictions.") from None
    except Exception:  # A damaged file can make pypdf raise almost anything.
        raise InputError("is a damaged PDF file. Export it as PDF again.") from None


def _check_size(reader: PdfReader) -> None:
    """Raise InputError for a file that would take too long, before any page is parsed."""
    if len(reader.pages) > limits.PDF_PAGES:
        raise InputError(f"has more than the limit of {limits.PDF_PAGES:,} pages. Split it.")
    total_size = 0
    for number, page in enumerate(reader.pages, 1):
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        total_size += size
        if size > limits.PDF_PAGE_SIZE:
            limit = limits.PDF_PAGE_SIZE // limits.MIB
            raise InputError(f"page {number} unpacks to more than the limit of {limit} MiB. Save the file as text.")
        if total_size > limits.DOCUMENT_SIZE:
            raise InputError(f"unpacks to more than the limit of {limits.DOCUMENT_SIZE // limits.MIB} MiB. Split it.")
