"""Saying a thing when it becomes true, and not again while it stays so."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


class SaidOnce:
    def __init__(self) -> None:
        self._standing: dict[str, list[object]] = {}

    def news(self, topic: str, facts: Iterable[T]) -> list[T]:
        """Given all that is true of a topic now, returns what was not true last time."""
        before, now = self._standing.get(topic, []), list(facts)
        self._standing[topic] = [*now]
        return [fact for fact in now if fact not in before]

    def is_new(self, topic: str, fact: object) -> bool:
        """For a topic with one fact at a time. A false value means that there is none."""
        return bool(self.news(topic, [fact] if fact else []))
