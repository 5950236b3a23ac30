"""What a step of the log is for (protocol.md, section 7)."""

from enum import StrEnum


class TaskName(StrEnum):
    """The value is signed in every entry, and so can never change."""

    activity: str
    """What the step's writers are doing, in plain words."""

    def __new__(cls, signed: str, activity: str) -> "TaskName":
        member = str.__new__(cls, signed)
        member._value_, member.activity = signed, activity
        return member

    AGREE = "agree", "signing the terms"
    COMMIT = "commit", "sealing a secret seed"
    REVEAL = "reveal", "making the deck's key"
    SHUFFLE = "shuffle", "shuffling"
    DEAL = "deal", "dealing"
    TURN_UP = "turn-up", "turning up cards"
    SEARCH = "search", "opening the deck for a search"
    LEND = "lend", "showing a hand to one player"
    SHOW = "show", "showing a hand"
    MOVE = "move", "choosing a move"
    REBUILD_SHUFFLE = "rebuild-shuffle", "shuffling a new deck"
    REBUILD_COPY = "rebuild-copy", "rebuilding the deck"
    REBUILD_BLIND = "rebuild-blind", "rebuilding the deck"
    REBUILD_TAG = "rebuild-tag", "rebuilding the deck"
    ACKNOWLEDGE = "acknowledge", "confirming the result"
    OPEN = "open", "opening the cards"
    CLOSED = "closed", "finished"
