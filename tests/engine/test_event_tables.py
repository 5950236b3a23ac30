"""docs/events.md says exactly which events each game emits, with which keys and words."""

import re
from collections import defaultdict
from random import Random

import pytest

from engine.game import Setup
from engine.games import GAMES
from engine.hands import HANDS
from engine.plain import PlainDealer
from engine.variants.model import Variant
from p2p.audit.export import event_data
from tests.support.every_sentence import EVERY_SENTENCE
from tests.support.paths import ROOT
from tests.support.positions import dvorak_turn, pokeruno_turn
from tests.support.random_games import NAMES, table, views

PAGE = (ROOT / "docs" / "events.md").read_text(encoding="utf-8")
COMMON = {"turn", "shuffled", "drew", "looked", "passed"}


def documented(title):
    section = PAGE.partition(f"\n## {title}\n")[2].partition("\n## ")[0]
    return {
        kind: (set(re.findall("`(.+?)`", keys)), words.strip().replace("`", "").split())
        for kind, keys, words in re.findall(r"^\| `(.+?)` \|(.*?)\|(.*?)\|", section, re.MULTILINE)
    }


def games(name):
    """Random games, and the positions that those seldom reach."""
    for seed in range(60 if name == "dvorak" else 21):
        dealer, rng = table(name, 2 + seed % 3, seed, 0.01 * (seed % 4 == 0))
        for view in views(dealer):
            dealer.play_legal(rng.choice(view.moves()))
        yield dealer
    if name == "pokeruno":
        yield pokeruno_turn("2s 3s 7s 8s Jh", "5d", "6d", deck="4c", rest=False).do("draw", "pass")
        again = Variant(name, settings=(("reshuffles", 1),))
        yield pokeruno_turn("2s 3s 7s 8s Jh", "5d", "6d", deck="4c", rest=False, variant=again).do("draw")
        yield pokeruno_turn("2s 3h 7d 8c Jh", "5h", "6d").do("5h@2")
        yield pokeruno_turn("2s 3h 4d 5c Jh", "6h 9d", "6d").do("6h@5")
        yield pokeruno_turn("2s 2h 5d 5c Th", "5h 9d 9c", "6d").do("5h@5", "9c")
    else:
        yield dvorak_turn("9d", "", turn=1000).do("pass")
        yield dvorak_turn("", "Ks", banks=["2c 3c 4c 5c 7d"], start=True).do("showdown", "action Ks", "2c")
        yield dvorak_turn("6d", "", river="2c 3c 4c 5c 7d").do("action 6d", "2c")


def emitted(dealers):
    found = defaultdict(list)
    for dealer in dealers:
        for event in dealer.events:
            found[event.kind].append(event_data(dealer.game, event, NAMES))
    for kind in found.keys() - COMMON:
        keys = [event.keys() - {"event", "text"} for event in found[kind]]
        always = set.intersection(*keys)
        words = {event["word"] for event in found[kind] if "word" in event}
        yield kind, {key if key in always else f"{key}?" for key in set.union(*keys)}, words


@pytest.mark.parametrize("name", GAMES)
def test_the_table_matches_the_events(name):
    rows = documented(GAMES[name].title)
    for kind, keys, words in emitted(games(name)):
        listed_keys, listed_words = rows.pop(kind)
        assert keys == listed_keys, kind
        assert words <= set(HANDS) if listed_words == ["a", "hand"] else words == set(listed_words), kind
    assert not rows


def test_the_table_matches_the_events_of_dvorak_pokers_variants():
    dealers = [
        PlainDealer.start(GAMES["dvorak"], Setup(3, 0, EVERY_SENTENCE), Random(seed)) for seed in range(40)
    ]
    for dealer in dealers:
        for view in views(dealer):
            dealer.play_legal(dealer.chance.choice(view.moves()))
    standard = documented("Dvorak Poker")
    new = {kind: keys for kind, keys, _ in emitted(dealers) if kind not in standard}
    rows = documented("Dvorak Poker's variants")
    rows |= {kind: rows[both] for both in list(rows) for kind in both.split("`, `")}
    assert new == {kind: keys for kind, (keys, _) in rows.items() if "," not in kind}


def test_the_events_of_doing_nothing():
    def kinds(game):
        return [(event.kind, event.cards) for event in game.events]

    assert ("found", ()) in kinds(dvorak_turn("8s", "", rest=False).do("action 8s"))
    assert ("showed", ()) in kinds(dvorak_turn("Qs", "").do("action Qs", "Bob"))
    assert ("moved", ()) in kinds(dvorak_turn("Ks", "", banks=["2c"]).do("action Ks", "2c"))
    last = pokeruno_turn("2s 2h 7d 8c Jh", "2d 5h 9c", "6d", deck="4c", rest=False).do("2d@3 5h@5")
    assert [(event.kind, event.word) for event in last.events] == [
        ("played", "three-of-a-kind"),
        ("drew", None),
        ("over", "deck"),
    ]
