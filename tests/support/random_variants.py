"""Random variant files, written as untidily as people write them, from nothing but a game's schema."""

from dataclasses import replace
from random import Random

from engine.games import GAMES, read_variant
from engine.variants.grammar import VariantError
from engine.variants.model import MAX_SENTENCES
from engine.variants.names import CARD_NAMES, RANK_NAMES

TITLES = [
    "As Good As Gold",
    "Ks: 100% {off}",
    "[variant]",
    "#1 = best; really",
    "<b>Bold</b> & 'quoted'",
    "王の身代金",
    "Ré\u0301gicide 👑",
    "W" * 40,
    "\\1 \\n $HOME",
    "- Draw 9 cards.",
]


def random_file(name, rng):
    """Some of these are refused, as when their deck is too small."""
    game = GAMES[name]
    schema = game.schema()
    head = {"game": rng.choice([name, game.title])}
    head |= {key: rng.choice(TITLES) for key in ("title", "by") if rng.random() < 0.5}
    head["house rules"] = ", ".join(rule for rule in game.house_rules if rng.random() < 0.25)
    for setting in schema.settings:
        if rng.random() < 0.5:
            usual = rng.randint(setting.low, min(setting.high, setting.standard + 3))
            head[setting.name] = rng.choice([usual, usual, usual, setting.low, setting.high])
    if rng.random() < 0.4:
        head["leave out"] = ", ".join(rng.sample(RANK_NAMES * 3 + CARD_NAMES, rng.choice([1, 2, 5, 12, 20])))
    sections = {"variant": head}

    # A variant that uses a few sentences everywhere reaches extremes that a varied one never does.
    tries = rng.choice([1, 1, 3, 6])
    palette = [_mild(schema.grammar, tries, rng) for _ in range(rng.choice([2, 5, 60]))]
    share = rng.choice([0.1, 0.5, 1])
    for section in rng.sample(list(schema.names.values), len(schema.names.values)):
        if rng.random() < share:
            sentences = rng.sample(palette, rng.randint(1, min(len(palette), MAX_SENTENCES)))
            while schema.clash(sentences):
                sentences = sentences[:-1] or [schema.grammar.draw(rng)]
            text = rng.choice([" ", "  ", "\n    "]).join(map(str, sentences))
            fields = {schema.key: _any_case(text, rng).removesuffix(rng.choice([".", ""]))}
            fields |= {
                key: rng.choice(TITLES) for key in ["title"] * schema.titled + ["by"] if rng.random() < 0.4
            }
            sections[rng.choice(schema.names.values[section])] = fields

    lines = []
    for section, fields in sections.items():
        lines += ["", f"[{_any_case(section, rng)}]"]
        lines += [f"{_any_case(key, rng)}{rng.choice([' = ', '=', ': '])}{it}" for key, it in fields.items()]
    return "\n".join(lines).replace("\n", rng.choice(["\n", "\r\n"]))


def accepted(seed):
    """A game, the first of a seed's files that is accepted, and its variant."""
    rng = Random(seed)
    games = [name for name, game in GAMES.items() if game.schema()]
    name = games[seed % len(games)]
    while True:
        text = random_file(name, rng)
        try:
            return GAMES[name], text, read_variant(text)
        except VariantError as error:
            assert str(error).startswith("[") and str(error).isprintable(), error
            assert "known sentence" not in str(error), error


def _mild(grammar, tries, rng):
    """A random sentence, whose numbers are the least of some tries. Large ones end many games at once."""
    sentence = grammar.draw(rng)
    counts = {field: slot for field, slot in sentence.parts() if slot.counts}
    least = {field: min(rng.choices(list(slot.values), k=tries)) for field, slot in counts.items()}
    return sentence if (milder := replace(sentence, **least)).fault() else milder


def _any_case(text, rng):
    return rng.choice([text, text, text.lower(), text.upper()])
