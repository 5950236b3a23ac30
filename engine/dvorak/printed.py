"""What is printed on each card, and what follows from it."""

from dataclasses import replace
from functools import cached_property

from engine.dvorak.schema import ACE_UP_YOUR_SLEEVE, SCHEMA
from engine.dvorak.sentences.base import CardSentence
from engine.dvorak.sentences.turns import OnlyInShowdown
from engine.dvorak.steps import HAND, IN_PLAY, TARGET, YOU, all_of
from engine.variants.model import Section, Variant
from engine.variants.names import CARD_NAMES, RANK_OF
from engine.variants.sentence import written

_BETWEEN_TWO = ("give", "steal", "tribute", "exchange")


class Action:
    """A card's title, sentences and steps. Cards that read alike share one Action."""

    def __init__(self, section: Section, rewritten: bool) -> None:
        self.title, self.by = section.title, section.by
        self.rewritten = rewritten
        """Whether a variant has changed it, so that players cannot be expected to know it."""
        self.sentences = tuple(it for it in section.sentences if isinstance(it, CardSentence))
        self.steps = tuple(step for sentence in self.sentences for step in sentence.steps())
        self.keep = max(0, sum(sentence.keep() for sentence in self.sentences))
        """What the card is worth to a bot in the hand."""
        self.showdown_only = OnlyInShowdown() in self.sentences
        self.plain_ace = replace(section, name=ACE_UP_YOUR_SLEEVE.name) == ACE_UP_YOUR_SLEEVE
        """Playing the designer's ace is told in one event, as setting it aside, with no title."""

        every = list(all_of(self.steps))
        self.has_target = any(step.seat == TARGET for step in every)
        self.spares_self = any(step.name in _BETWEEN_TWO and step.seat == TARGET for step in every)
        """Whether its target must be another player."""
        self.needs_another = self.spares_self and all(step.name in _BETWEEN_TWO for step in self.steps)
        """Whether it has nothing to do without one."""
        lapsing = [step.name == "set-aside" or step.to == IN_PLAY for step in self.steps]
        self.fetchable = not (lapsing and all(lapsing))
        """A fetched card can neither fetch nor be set aside, so one that does nothing else is not offered."""
        self.fills_hand = any(
            step.name in ("steal", "tribute") or step.to == HAND or step[:2] == ("draw", YOU)
            for step in every
        )
        self.grants_play = any(step.name in ("another-action", "another-thing") for step in every)
        self.plays_others = any(step.name == "another-action" or step.to == IN_PLAY for step in every)

    @cached_property
    def text(self) -> str:
        return written(self.sentences)


def actions_of(variant: Variant) -> tuple[Action, ...]:
    """By card."""
    changed = {section.name for section in variant.sections}
    printed = [
        (replace(SCHEMA.section(variant, name), name=""), not changed.isdisjoint((name, RANK_OF[name])))
        for name in CARD_NAMES
    ]
    actions = {each: Action(*each) for each in set(printed)}
    return tuple(actions[each] for each in printed)
