"""A variant of Dvorak Poker in the form that play looks things up in."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from engine.cards import Cards
from engine.dvorak.schema import ACE_UP_YOUR_SLEEVE, HAND_LIMIT, REFILL_TO, SCHEMA, STARTING_HAND
from engine.dvorak.sentences import CardSentence, OnlyInShowdown
from engine.dvorak.steps import HAND, IN_PLAY, TARGET, YOU, all_of
from engine.variants.model import Section, Variant
from engine.variants.names import CARD_NAMES
from engine.variants.sentence import written

_BETWEEN_TWO = ("give", "steal")


class Action:
    """What is printed on a card, and all that follows from it. Cards that read alike share one."""

    def __init__(self, section: Section) -> None:
        self.title, self.by = section.title, section.by
        self.sentences = tuple(it for it in section.sentences if isinstance(it, CardSentence))
        self.steps = tuple(step for sentence in self.sentences for step in sentence.steps())
        self.keep = max(0, sum(sentence.keep() for sentence in self.sentences))
        """What the card is worth to a bot in the hand."""
        self.showdown_only = OnlyInShowdown() in self.sentences
        self.plain_ace = replace(section, name=ACE_UP_YOUR_SLEEVE.name) == ACE_UP_YOUR_SLEEVE
        """Playing the designer's ace is told in one event, as setting it aside, with no title."""

        every = list(all_of(self.steps))
        self.has_target = any(step.seat == TARGET for step in every)
        self.spares_self = any(step.name in _BETWEEN_TWO for step in every)
        """Whether its target must be another player."""
        self.needs_another = self.spares_self and all(step.name in _BETWEEN_TWO for step in self.steps)
        """Whether it has nothing to do without one."""
        lapsing = [step.name == "set-aside" or step.to == IN_PLAY for step in self.steps]
        self.fetchable = not (lapsing and all(lapsing))
        """A fetched card can neither fetch nor be set aside, so one that does nothing else is not offered."""
        self.fills_hand = any(
            step.name == "steal" or step.to == HAND or step[:2] == ("draw", YOU) for step in every
        )
        self.grants_play = any(step.name in ("another-action", "another-thing") for step in every)
        self.plays_others = any(step.name == "another-action" or step.to == IN_PLAY for step in every)

    @cached_property
    def text(self) -> str:
        return written(self.sentences)


@dataclass(frozen=True)
class Rules:
    variant: Variant
    deck: Cards = field(compare=False)
    actions: tuple[Action, ...] = field(compare=False, repr=False)
    """By card."""
    starting_hand: int = field(compare=False)
    hand_limit: int = field(compare=False)
    refill_to: int = field(compare=False)
    seven_matches_bank: bool = field(compare=False)
    locked_banks: bool = field(compare=False)
    standard_play: bool = field(compare=False)
    """Whether it plays as the designer's game does, with or without house rules and new titles."""

    @staticmethod
    @lru_cache(maxsize=64)
    def of(variant: Variant) -> "Rules":
        shared: dict[object, Action] = {}
        actions = []
        for name in CARD_NAMES:
            section = SCHEMA.section(variant, name)
            if (printed := (section.title, section.by, section.sentences)) not in shared:
                shared[printed] = Action(section)
            actions.append(shared[printed])
        return Rules(
            variant,
            variant.deck,
            tuple(actions),
            starting_hand=STARTING_HAND.of(variant),
            hand_limit=HAND_LIMIT.of(variant),
            refill_to=REFILL_TO.of(variant),
            seven_matches_bank="seven-matches-bank" in variant.house_rules,
            locked_banks="locked-banks" in variant.house_rules,
            standard_play=not variant.changes_play,
        )

    def printed(self) -> dict[Action, Cards]:
        """The deck's different Actions, each with the cards that bear it, lowest first."""
        found: dict[Action, Cards] = {}
        for card in self.deck:
            found[self.actions[card]] = (*found.get(self.actions[card], ()), card)
        return found
