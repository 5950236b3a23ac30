"""Text from users and peers stays text."""

import re
import unicodedata
from collections.abc import Sequence

MAX_NAME_CHARS = 24
MAX_TABLE_CHARS = 40

_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ufeff\ufff9-\ufffb]")
"""Controls, line and paragraph breaks, and what changes the direction or shaping of the text that follows."""
_PUNCTUATION = str.maketrans(
    {
        **dict.fromkeys("\u3002\u066b\u06d4\u0964", "."),
        **dict.fromkeys("\u3001\u060c", ","),
        **dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-"),
        "\u061b": ";",
        "\u061f": "?",
        "\u2236": ":",
        "\u0589": ":",
    }
)
"""The full stops, commas, dashes and the like that other scripts' keyboards type, and that NFKC leaves."""


def printable(text: str) -> str:
    """The text without anything that a terminal would act on. Joiners stay: Persian and emoji need them."""
    if text.isprintable():
        return text
    whole = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")  # Pairs up surrogates.
    return _UNSAFE.sub("", whole.replace("\t", " ").replace("\n", " "))


def tidy_chat(text: str, limit: int) -> str:
    """A line of chat as it is sent and shown: printable, single-spaced and short."""
    return " ".join(unicodedata.normalize("NFC", printable(text[: 4 * limit])).split())[:limit].strip()


def tidy(text: str, limit: int = MAX_NAME_CHARS) -> str:
    """A name as it is stored, signed and compared.

    It also loses every invisible format character, so that two names cannot look alike by that means. Peers
    of every release must get the same result.
    """
    return tidy_chat(_visible(text[: 4 * limit]), limit)


def for_parsing(text: str) -> str:
    """Typed text made ready for parsing: full-width forms, and other scripts' digits and marks, as ASCII."""
    plain = unicodedata.normalize("NFKC", _visible(text)).translate(_PUNCTUATION)
    return "".join(str(int(char)) if char.isdecimal() else char for char in plain)


def _visible(text: str) -> str:
    return "".join(char for char in text if unicodedata.category(char) != "Cf")


def distinct(name: str, taken: list[str]) -> str:
    """The name, numbered if it would be mistaken for one that is taken."""
    used = {folded(other) for other in taken}
    candidate, number = name, 1
    while folded(candidate) in used:
        number += 1
        suffix = f" {number}"
        candidate = name[: MAX_NAME_CHARS - len(suffix)].rstrip() + suffix
    return candidate


def folded(name: str) -> str:
    """The form in which two names are compared."""
    return unicodedata.normalize("NFKC", name).casefold()


def as_typed(text: str) -> str:
    """The form in which a typed word or name is compared with what it may mean."""
    return " ".join(for_parsing(text).casefold().split())


def find_name(typed: str, names: Sequence[str]) -> int | None:
    """Which of the names was typed. Two that differ only in their digits' script can still be told apart."""
    found = (at for form in (folded, as_typed) for at, name in enumerate(names) if form(name) == form(typed))
    return next(found, None)
