"""The luck of the deal over many logs: finding it, and putting it into words and a picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import NormalDist

from cli.present.text import Span, Spans, Text
from engine.games import GAMES
from engine.luck import FALSE_ALARMS, JOKERS, Finding, Luck
from engine.phrases import count_of, listed
from p2p.audit.deals import Deals, read_deals
from p2p.progress import Progress
from p2p.store.index import Index
from p2p.store.own_deals import own_deals
from p2p.store.own_seats import own_seeds

SENTENCE_COLUMNS = 48
HALF_SCALE = 10
"""Columns on each side of the picture's middle."""
COLUMNS_PER_DEVIATION = 2.5
USUAL = 0.95
VARIANTS = "Under a variant, only jokers and first turns count, since other cards may be strong there."
PICTURE_KEY = "░ marks what chance gives 19 times in 20, │ the middle of it, and █ this player. "
_NORMAL = NormalDist()


@dataclass(frozen=True)
class LuckText:
    deals: Deals
    luck: Luck

    @classmethod
    def of(cls, logs: Sequence[str], progress: Progress) -> "LuckText":
        deals = read_deals(logs, own_seeds, progress)
        return cls(deals, Luck.of(deals.first_hands))

    @classmethod
    def of_own_games(cls, index: Index, progress: Progress) -> "LuckText":
        deals = own_deals(index, progress)
        return cls(deals, Luck.of(deals.first_hands))

    def paragraphs(self, *, picture: bool) -> list[Text]:
        if not self.deals.games:
            return ["No log holds a deal to count.", *self.left_out()]
        lines: list[Text] = [self.verdict()]
        for game, same_game in groupby(self.luck.findings, lambda finding: finding.game):
            lines += self._game(game, list(same_game), picture)
        key = PICTURE_KEY if picture else ""
        return [
            *lines,
            "",
            [Span("How to read this", "strong")],
            f"{key}p says how often honest dealing is this far out, either way. One measure in 20 "
            f"has a p under 0.05 by chance alone, so among these {len(self.luck.findings)} only a p under "
            f"{_p(self.luck.threshold)} is suspicious. Honest dealing then trips the alarm in at most 1 run "
            f"of {round(1 / FALSE_ALARMS)}.",
            "Only opening hands are counted, and only in these logs. Leaving some logs out can make any "
            "dealer look good or bad.",
            *self.left_out(),
        ]

    def verdict(self) -> Spans:
        games = count_of(self.deals.games, "game")
        if found := self.luck.suspicious:
            return [
                Span("SUSPICIOUS. ", "bad"),
                Span(
                    f"In {games}, chance hardly explains {_named(found)}. The proofs rule out a stacked deck "
                    "if even one player was honest, so ask who picked these logs, and who held the seats."
                ),
            ]
        if found := self.luck.inconclusive:
            return [
                Span("Inconclusive. ", "accent"),
                Span(
                    f"In the deals that are known, chance hardly explains {_named(found)}. But others were "
                    "kept secret or broken off, and doing that only when it suits would look just like this."
                ),
            ]
        secret = any(it.unknown for it in self.luck.findings if it.measure is JOKERS)
        but = " Some hands stayed secret, and nothing can be said of those." if secret else ""
        return [
            Span("Nothing suspicious. ", "good"),
            Span(f"In {games}, chance explains what was dealt.{but}"),
        ]

    def left_out(self) -> list[str]:
        lines = [f"Left out: {path}: {why}" for path, why in self.deals.left_out]
        if repeats := self.deals.repeats:
            lines.insert(0, f"Counted once: {count_of(repeats, 'log')} of a game that another log has.")
        return lines

    def _game(self, game: str, findings: list[Finding], picture: bool) -> Iterator[Text]:
        yield from ("", [Span(GAMES[game].title, "accent")])
        for player, same_player in groupby(findings, lambda finding: finding.player):
            own = list(same_player)
            known, secret = len(own[0].known), len(own[0].unknown)
            yield [Span(player, "strong"), Span(f", in {count_of(known + secret, 'game')}")]
            yield from (self._row(finding, picture) for finding in own if finding.known)
            if secret:
                bias = " If they open only when it suits them, the rest are no fair sample." if known else ""
                yield [Span(f"  - Not opened, so not counted: {count_of(secret, 'hand')}.{bias}", "quiet")]
        notes = [*dict.fromkeys(finding.measure.meaning for finding in findings), self._reach(findings)]
        if any(it.game == game and it.hand and not it.standard for it in self.deals.first_hands):
            notes.append(VARIANTS)
        yield [Span(" ".join(filter(None, notes)), "quiet")]

    def _row(self, finding: Finding, picture: bool) -> Spans:
        things = finding.measure.one if finding.observed == 1 else finding.measure.many
        words = f"{finding.observed} {things}, where {finding.chance.mean:.1f} were expected"
        style = "bad" if finding.p <= self.luck.threshold else ""
        if not picture:
            return [Span(f"  {words}; p {_p(finding.p)}.", style)]
        sentence = Span(f"  {words}".ljust(SENTENCE_COLUMNS - 1) + " ", style)
        return [sentence, *_scale(finding, style), Span(f" p {_p(finding.p)}", style or "quiet")]

    def _reach(self, findings: list[Finding]) -> str:
        """A sentence on how large a bias these games could reveal, for the player with most known hands."""
        best = max((it for it in findings if it.measure is JOKERS), key=lambda finding: len(finding.known))
        if (alarm := self.luck.alarm_at(best)) is None:
            return (
                "Too few hands are known to show a crooked dealer: no number of jokers would be suspicious."
            )
        return (
            f"It would take {alarm} jokers to make {best.player} suspicious, so a smaller favour "
            "would pass unseen in so few games."
        )


def _scale(finding: Finding, style: str) -> Spans:
    """A scale that marks the total's percentile, with percentiles spaced as on a bell curve."""
    chance, total = finding.chance, finding.observed
    below = (chance.at_most(total - 1) + chance.at_most(total)) / 2
    place = round(COLUMNS_PER_DEVIATION * _NORMAL.inv_cdf(min(max(below, 1e-9), 1 - 1e-9)))
    place = max(-HALF_SCALE, min(place, HALF_SCALE))
    usual = round(COLUMNS_PER_DEVIATION * _NORMAL.inv_cdf((1 + USUAL) / 2))
    cells = ["│" if not x else "░" if abs(x) <= usual else "─" for x in range(-HALF_SCALE, HALF_SCALE + 1)]
    before, after = "".join(cells[: HALF_SCALE + place]), "".join(cells[HALF_SCALE + place + 1 :])
    return [Span(before, "quiet"), Span("█", style or "accent"), Span(after, "quiet")]


def _named(findings: Sequence[Finding]) -> str:
    return listed([f"{it.player}'s {it.measure.many} in {GAMES[it.game].title}" for it in findings])


def _p(p: float) -> str:
    return f"{p:.2f}" if p >= 0.01 else f"{p:.4f}" if p >= 0.0001 else f"{p:.0e}"
