"""An evening's moments, for its recap."""

from collections.abc import Iterator

from cli.present.text import unstyled
from cli.present.wording import styled
from engine.games import title_of
from engine.hands import HANDS
from engine.highlights import Feat, Highlight
from engine.phrases import cards_in_words, count_of, spoken
from engine.words import Words
from p2p.store.standings import Totals, is_decided

_SENTENCES: dict[Feat, str] = {
    "hand": "Best hand{where}: {by}, with {hand}.",
    "theft": "Biggest theft{where}: {by} took {cards} from {on}.",
    "loss": "Hardest blow{where}: {by} cost {on} {size} in one play.",
    "burden": "Heaviest load{where}: {by} landed {on} with {size} in one play.",
}


def moments(totals: Totals) -> Iterator[str]:
    """The greatest of each feat in each kind of game, among the games that count. The earlier wins a tie."""
    for kind in totals.by_game:
        games = [game for game in reversed(totals.games) if game.game == kind and is_decided(game)]
        where = f" in {title_of(kind)}" if len(totals.by_game) > 1 else ""
        for feat in _SENTENCES:
            if found := [(it, game) for game in games for it in game.highlights if it.feat == feat]:
                best, game = max(found, key=lambda pair: pair[0].merit)
                yield unstyled(styled(_in_words(best, where), totals.names.seated(game)))


def _in_words(it: Highlight, where: str) -> Words:
    cards = cards_in_words(it.cards)
    hand = Words.of(spoken(HANDS[it.size]) if it.feat == "hand" else "")
    return Words(
        _SENTENCES[it.feat],
        where=where,
        by=Words.seat(it.by),
        on=Words.seat(it.on),
        cards=cards,
        size=count_of(it.size),
        hand=Words("{} ({})", hand, cards) if it.cards else hand,
    )
