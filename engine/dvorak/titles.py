"""What is printed on the cards."""

from engine.cards import EIGHT, SUIT_NAMES, Card, rank

_CARDS = (
    (
        "Two-Eared Rabbit Poker",
        "Showdown only: a pair of twos and nothing better beats every hand, for anyone.",
    ),
    ("Draw 3 Again", "Draw three cards."),
    (
        "Four Score",
        "Search for a card that completes a straight, flush, full house or five of a kind, and bank it.",
    ),
    ("50/50", "Discard a card from your Bank, then bank the top card of the deck."),
    (
        "Crossing the River Six",
        "Add the deck's top card to the River. If it then has six cards, discard one.",
    ),
    ("Lucky Seven", "Turn up three cards. Bank those that match one another in rank, and discard the rest."),
    (
        "Crazy Eights",
        "Search the deck for an eight or any of the {suit}, show it, and take it into your hand.",
    ),
    ("Cloud Nine", "Your target swaps one or more cards of their Bank for as many from their hand."),
    ("10 Kinds of People", "Name black or red. Your target shows their hand and discards that colour."),
    ("Jack", "Look at another player's hand, and take a card from it."),
    (
        "Heads Will Roll",
        "Your target shows their hand, and discards its highest card and their Bank's highest.",
    ),
    ("King Player", "Move one card, or two Queens, from any Bank into yours."),
    (
        "Ace up your sleeve",
        "Set it aside. As a later Action, put it in place of any card in a Bank or the River.",
    ),
    (
        "Wild Card",
        "Search the deck for a card, carry out its Action, and shuffle it back. In a Bank, it is wild.",
    ),
)


def title(card: Card) -> str:
    return _CARDS[rank(card)][0]


def action_text(card: Card) -> str:
    text = _CARDS[rank(card)][1]
    return text.format(suit=SUIT_NAMES[card & 3]) if rank(card) == EIGHT else text
