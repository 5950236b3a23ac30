"""Text from users and peers stays text."""

import unicodedata

MAX_NAME_CHARS = 24
MAX_TABLE_CHARS = 40

# Controls, format characters (direction overrides among them), surrogates, and line and paragraph breaks.
_UNSAFE = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})


def printable(text: str) -> str:
    """The text without anything that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(
        " " if c in "\t\n" else c for c in text if c in "\t\n" or unicodedata.category(c) not in _UNSAFE
    )


def tidy(text: str, limit: int = MAX_NAME_CHARS) -> str:
    """A name or a line of chat as it is stored and sent: printable, single-spaced and short."""
    return " ".join(unicodedata.normalize("NFC", printable(text[: 4 * limit])).split())[:limit].strip()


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
