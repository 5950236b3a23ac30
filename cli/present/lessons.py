"""The scripts of the guided games. A test plays each through, so a change to the rules cannot strand one."""

from typing import NamedTuple

from engine.cards import ALL_CARDS, name
from engine.words import Words


def with_cards(text: str) -> Words:
    """A step's text, in which each card stands in braces."""
    return Words(text, **{name(card): Words.card(card) for card in ALL_CARDS})


class LessonStep(NamedTuple):
    idea: str
    move: str
    """What the user is to do, as it is typed."""
    keys: str
    """How to stage it on the full screen, in one line."""
    replies: tuple[str, ...] = ()
    """The opponent's moves before the next step."""


class Lesson(NamedTuple):
    deck: str
    """The cards in the order in which they are turned up or dealt."""
    steps: tuple[LessonStep, ...]
    closing: str
    short: bool = False
    """Whether the game is played with these cards alone."""


POKERUNO = Lesson(
    "2s 7h 9d Jc 4h  Ks 9h Qs Qc RJ 3d 6d 8d  3c Qd Ah 5c 6s 8c Ts  4c Jd  2h 5h Th Kc As  2c",
    (
        LessonStep(
            "Get rid of your cards. A card goes on a pile of the same suit (the symbol) or rank (the "
            "number or letter). {Ks} and {2s} are both spades.",
            "Ks@1",
            "Move to {Ks} with the arrow keys, and press Enter to lay it down.",
            ("3c@4",),
        ),
        LessonStep(
            "The five piles are the board, which is a poker hand. Two cards of one rank are a pair. If your "
            "card makes one, the next player draws one.",
            "9h@5",
            "Move to {9h}, and press 5 to lay it on pile 5.",
            ("Qd@3",),
        ),
        LessonStep(
            "You may play two cards, but then you draw one. Two more queens make three of a kind, and the "
            "next player misses a turn.",
            "Qs@1 Qc@4",
            "Move to {Qs} and press 1. Then move to {Qc} and press 4.",
        ),
        LessonStep(
            "A joker goes on any pile, and counts as any card. As a fourth queen, it makes four of a kind.",
            "RJ@2 four-of-a-kind",
            "Press Tab, which lays down your best scoring play.",
        ),
        LessonStep(
            "Better hands do more. Four of a kind lets you discard three cards, and then the board is "
            "reset with new cards.",
            "discard 3d 6d 8d",
            "Pick any three cards with the arrow keys and Enter. (p shows what every hand does.)",
            ("Ah@5",),
        ),
        LessonStep(
            "Your last card matches no pile, so you draw until one does.", "draw", "Press Enter to draw."
        ),
        LessonStep(
            "Most games end when the deck runs out, and then the fewest cards win. You are ahead, and a pair "
            "makes your rival draw one of the last three.",
            "2c@4",
            "Move to {2c}, and press 4 to lay it on {Kc}.",
            ("8c@4 5c@4",),
        ),
    ),
    "That is Pokeruno. A full deck lasts longer, and you also win at once if you run out of cards.",
    short=True,
)

DVORAK = Lesson(
    "9s 9h 7c 6d 3c  Qh Js Jd Kc 8c  Kd 9d  2c  4h  5h  Ts Qc Qd 5s  3s",
    (
        LessonStep(
            "The best poker hand wins. You build yours face up, in your Bank. Each turn you draw a card, and "
            "may bank one.",
            "bank 9s",
            "Move to {9s} with the arrow keys, and press b to bank it.",
        ),
        LessonStep(
            "Each turn you may also play one card for its Action. A 6 adds a card to the River, which "
            "counts as part of everyone's Bank.",
            "action 6d",
            "Move to {6d}, and press a for its Action.",
            ("bank Qh", "action Kc", "move 9s"),
        ),
        LessonStep(
            "Many Actions attack, and a King has just robbed your Bank. The line marked Meanwhile tells you "
            "what was done to you. Answer with your own King.",
            "action Kd",
            "Move to {Kd}, and press a.",
        ),
        LessonStep(
            "Some Actions ask you to choose. Take your nine back.",
            "move 9s",
            "The arrow keys now move among the Banks. Pick {9s} with Enter.",
        ),
        LessonStep(
            "Cards of one rank (the number or letter) make hands. Your nine and the River's are a pair. A "
            "third makes three of a kind.",
            "bank 9h",
            "Move to {9h}, and press b.",
            ("bank Js", "pass"),
        ),
        LessonStep(
            "A 7 turns up three cards, and banks any that match. Two of a rank would give you a full house, "
            "which few hands beat.",
            "action 7c",
            "Move to {7c}, and press a. (p shows all the hands in order.)",
        ),
        LessonStep(
            "You never have to play a card. Keep these for later.",
            "pass",
            "Press e to end your turn.",
            ("bank Jd", "pass"),
        ),
        LessonStep(
            "With five cards in your Bank and the River, you may begin a turn by declaring a Showdown, which "
            "ends the game. Do it when you are ahead.",
            "showdown",
            "Press s to declare a Showdown.",
        ),
        LessonStep(
            "In a Showdown everyone gets one last play, you first, so the others may still attack. Your hand "
            "needs nothing more.",
            "pass",
            "Press e to pass.",
            ("bank 8c",),
        ),
    ),
    "That is how Dvorak Poker goes. Each rank has its own Action, which the screen tells you.",
)

LESSONS = {"pokeruno": POKERUNO, "dvorak": DVORAK}
