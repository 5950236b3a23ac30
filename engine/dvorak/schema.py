"""What a variant of Dvorak Poker may say, and the designer's cards as one would write them."""

from collections.abc import Sequence
from itertools import pairwise

from engine.dvorak.kinds import ANY
from engine.dvorak.sentences import designers as own
from engine.dvorak.sentences import exchanges, gambles, hands, piles, turns
from engine.dvorak.sentences.base import CardSentence
from engine.dvorak.steps import BANK, HAND, RIVER, TARGET
from engine.variants.grammar import Grammar
from engine.variants.model import Schema, Section, Setting, Variant
from engine.variants.names import RANK_OF, RANKS_AND_CARDS
from engine.variants.sentence import Sentence

STARTING_HAND = Setting("starting hand", 5, 0, 26, "How many cards each player is dealt.")
HAND_LIMIT = Setting("hand limit", 5, 0, 54, "How many cards a player may keep at the end of their turn.")
REFILL_TO = Setting(
    "refill to", 0, 0, 26, "The turn's draw brings the hand up to this many cards, and is at least one."
)


def _card(name: str, title: str, *sentences: CardSentence) -> Section:
    return Section(name, title, sentences=sentences)


ACE_UP_YOUR_SLEEVE = _card("A", "Ace up your sleeve", own.SetAside())

_LIMITS = {
    r"\brandom": "A card is always chosen, never picked at random. "
    "Write 'Target player gives you 1 card.' or 'Look at target player's hand and take 1 card.'",
    r"\b(biggest|largest|smallest|most|fewest|richest|poorest)\b": "A sentence cannot compare players. "
    "Let its player choose one, as in 'Move 1 card from any Bank to target player's Bank.'",
    r"^(if|unless|when|whenever)\b": "The only condition is a card that is turned up, as in "
    "'Turn up a card: if it is red, draw 2 cards. Otherwise, discard 1 card from your hand.'",
    r"^(steal|take) (?!.* (to|in|into) ).*\b(bank|river|discard)": "Say where the cards go, as in "
    "'Move 1 card from any Bank to your Bank.'",
}


class DvorakSchema(Schema):
    grammar = Grammar(
        *(piles.Draw, piles.Discard, piles.PlayersDraw, piles.PlayersDiscard),
        *(piles.MoveCards, piles.TurnUpInto, piles.Search),
        *(hands.ShowHand, hands.DiscardAll, hands.DiscardOwn, hands.Give, hands.Steal),
        *(turns.MissTurn, turns.MissOwnTurn, hands.Tribute, hands.PassCards),
        *(exchanges.SwapHands, exchanges.SwapBanks, exchanges.PassHands, exchanges.PassBanks),
        *(turns.Reverse, turns.AnotherAction, turns.AnotherThing),
        *(gambles.Gamble, gambles.GambleForIt, gambles.Otherwise, turns.OnlyInShowdown, turns.Nothing),
        *(own.SetAside, own.Rabbit, own.SearchToComplete, own.SearchForKin, own.BankMatches, own.Swap),
        *(own.DiscardColour, own.BeheadHand, own.BeheadBank, own.Rob, own.Fetch),
        limits=_LIMITS,
    )
    settings = (STARTING_HAND, HAND_LIMIT, REFILL_TO)
    names = RANKS_AND_CARDS
    parents = RANK_OF
    standard = (
        _card("2", "Two-Eared Rabbit Poker", turns.OnlyInShowdown(), own.Rabbit()),
        _card("3", "Draw 3 Again", piles.Draw(3)),
        _card("4", "Four Score", own.SearchToComplete(BANK)),
        _card("5", "50/50", piles.Discard(1, "bank"), piles.TurnUpInto(1, BANK)),
        _card("6", "Crossing the River Six", piles.TurnUpInto(1, RIVER)),
        _card("7", "Lucky Seven", own.BankMatches(3)),
        _card("8", "Crazy Eights", own.SearchForKin(HAND)),
        _card("9", "Cloud Nine", own.Swap(who=TARGET)),
        _card("10", "10 Kinds of People", own.DiscardColour()),
        _card("J", "Jack", hands.Steal(1)),
        _card("Q", "Heads Will Roll", own.BeheadHand(who=TARGET), own.BeheadBank(who=TARGET)),
        _card("K", "King Player", own.Rob()),
        ACE_UP_YOUR_SLEEVE,
        _card("joker", "Wild Card", own.Fetch(ANY)),
    )
    key = "action"

    def cards_needed(self, variant: Variant, players: int) -> int:
        """The hands and a deck of one; and at least the five cards of a poker hand."""
        return max(5, players * STARTING_HAND.of(variant) + 1)

    def clash(self, sentences: Sequence[Sentence]) -> str | None:
        for before, sentence in pairwise((None, *sentences)):
            if isinstance(sentence, gambles.Otherwise) and not isinstance(before, gambles.Wager):
                return f"'{sentence}' must come just after a sentence that begins 'Turn up a card: if'."
        twice = next((it for it in (turns.OnlyInShowdown(), own.SetAside()) if sentences.count(it) > 1), None)
        return f"'{twice}' can stand only once on a card." if twice else None


SCHEMA = DvorakSchema()
