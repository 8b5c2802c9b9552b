"""Builds small synthetic PDF and DOCX files."""

import io
import zipfile

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def _dictionary(**keys):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in keys.items()})


def pdf(*pages, password=None):
    """Each page is a text, whose lines are drawn below each other."""
    writer = PdfWriter()
    font = _dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = _dictionary(Font=_dictionary(F1=font))
        stream = DecodedStreamObject()
        lines = " ".join(f"({line}) Tj 0 -14 Td" for line in text.splitlines())
        stream.set_data(f"BT /F1 12 Tf 50 750 Td {lines} ET".encode())
        page.replace_contents(stream)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    content = io.BytesIO()
    writer.write(content)
    return content.getvalue()


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def docx(body, prolog="", **other_parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in {"document": body, **other_parts}.items():
            archive.writestr(f"word/{name}.xml", f'{prolog}<w:document xmlns:w="urn:w">{xml}</w:document>')
    return content.getvalue()
