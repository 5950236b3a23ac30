"""A log carried inside a web page, in base64, where browsers pass over it."""

import base64
import binascii
import io
import re
from typing import BinaryIO

from p2p.errors import Unreadable

MAX_PAGE_BYTES = 48 * 1024 * 1024
_OPENING = '<script type="application/x-dealerless-log">'
_ELEMENT = re.compile(re.escape(_OPENING.encode()) + rb"([^<]*)")
_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype|!--|html)", re.IGNORECASE)
_ARCHIVE = re.compile(rb"From: [<\"]Saved by |MIME-Version: |bplist00")
"""How an .mhtml file or Safari's .webarchive begins."""


class CarriedLog(io.BytesIO):
    """A log that was taken out of a page."""


def element(log: bytes) -> str:
    return f"{_OPENING}\n{base64.encodebytes(log).decode()}</script>"


def is_page(start: bytes) -> bool:
    return bool(_START.match(start) or _ARCHIVE.match(start))


def carried_log(page: BinaryIO) -> CarriedLog:
    """A page that was cut off gives what it has of the log, just as a log that was cut off would."""
    encoded = _only_element(page.read(MAX_PAGE_BYTES + 1)).translate(None, b" \t\r\n")
    try:
        return CarriedLog(base64.b64decode(encoded[: len(encoded) // 4 * 4], validate=True))
    except binascii.Error as error:
        raise Unreadable("The log in this page is damaged. Ask for the page again.") from error


def _only_element(text: bytes) -> bytes:
    if len(text) > MAX_PAGE_BYTES:
        raise Unreadable(f"The page is over the limit of {MAX_PAGE_BYTES} bytes.")
    found = _ELEMENT.search(text)
    if found is None and _ARCHIVE.match(text):
        raise Unreadable(
            "The file is a browser's archive of a page, such as .mhtml, and no Dealerless log can be read "
            "from it. Ask for the original .html file, or save the page again as HTML."
        )
    if found is None or _ELEMENT.search(text, found.end()):
        raise Unreadable(
            f"The file is a web page with {'more than one' if found else 'no'} Dealerless log in it."
        )
    return found[1]
