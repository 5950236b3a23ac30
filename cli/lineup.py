"""Reading a list of bots, such as `easy,my bots/first.py,exec:node second.js`.

Levels may be typed in any case or width. A path is never altered to make it fit: a comma, a space or an
apostrophe in the name of a file that exists is part of that name.
"""

import os
from contextlib import suppress

from engine.bots import LEVELS
from p2p.client.user_bot import UserBot, names_a_command, names_a_program, user_bot
from p2p.errors import UserError
from p2p.text import for_parsing

MAX_COMMAS = 100

Bot = str | UserBot


def read_bots(text: str) -> list[Bot]:
    """Split a list of bots. A name may hold commas, so each ends at the first comma that gives a bot."""
    commas = [at for at, char in enumerate(text) if for_parsing(char) == ","]
    if len(commas) > MAX_COMMAS:
        raise UserError(f"--bots has more than {MAX_COMMAS} commas.")
    bots: list[Bot] = []
    start = 0
    while start < len(text):
        errors = []
        for end in [*(at for at in commas if at >= start), len(text)]:
            if names_a_command(text[start:end]) and not _ends_a_command(text[end:]):
                continue
            try:
                bots += _between_commas(text[start:end].strip())
                break
            except UserError as error:
                errors.append(error)
        else:
            raise errors[0]
        start = end + 1
    return bots


def _ends_a_command(rest: str) -> bool:
    """Whether a command ends here. A non-ASCII comma ends it only before a bot's name."""
    following = for_parsing(rest[1:]).split(",")[0].strip()
    return rest[:1] in ("", ",") or following.lower() in ("", *LEVELS) or names_a_program(following)


def _between_commas(text: str) -> list[Bot]:
    """After a built-in level, a space will do for a comma."""
    if not text:
        return []
    first, *rest = text.split(maxsplit=1)
    if (level := for_parsing(first).lower()) in LEVELS and not (rest and os.path.isfile(text)):
        if not names_a_program(text) or names_a_command("".join(rest)):
            return [level, *_between_commas("".join(rest))]
        with suppress(UserError):
            return [level, *_between_commas("".join(rest))]
    if not names_a_program(text):
        raise UserError(
            f"There is no bot called '{first.lower()}'. Choose from {', '.join(LEVELS)}, "
            "or name your own as FILE.py or exec:COMMAND, between commas."
        )
    return [user_bot(text)]
