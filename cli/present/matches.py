"""Sentences about a match's score, as its logs give it."""

from collections.abc import Iterator, Sequence

from cli.present.text import at_most
from engine.phrases import count_of, listed, who_won
from p2p.audit.match import GameResult, Score
from p2p.audit.match_logs import minority_games

MAX_NUMBERS = 8


def match_sentence(score: Score) -> str:
    rows = _rows(score)
    if score.first_to is None:
        return f"After {count_of(score.games, 'game')}, with no goal: {rows}."
    if score.champion:
        return f"{score.champion} won the match, first to {score.first_to}: {rows}."
    level = score.rows and score.rows[0][1] >= score.first_to
    return f"First to {score.first_to}, {'level and due a decider' if level else 'no champion yet'}: {rows}."


def match_doubts(score: Score) -> list[str]:
    """Why the score may not be the last word."""
    doubts = []
    if score.missing:
        doubts.append(f"{_numbered(score.missing).capitalize()} {is_or_are(len(score.missing))} missing.")
    if score.split:
        doubts.append(
            f"The match is SPLIT: game {score.split[0]} has rival results, so none from there on counts."
        )
    if score.provisional:
        doubts.append(f"{count_of(score.provisional, 'result')} {is_or_are(score.provisional)} provisional.")
    return doubts


def match_receipt(games: Sequence[GameResult]) -> Iterator[str]:
    """What `verify` says of the games of one match, which are in order."""
    score = Score.of(games)
    yield from ("", " ".join([match_sentence(score), *match_doubts(score)]))
    if not score.split and (doubted := minority_games(games)):
        rest = Score.of(game for game in games if game not in doubted)
        which = _numbered([game.number for game in doubted])
        yield (
            f"  WARNING: most of the match's people had no part in {which}. Unless they had said goodbye, "
            f"which logs cannot show, the table's score is {_rows(rest)}."
        )
    people = {player.key for game in games for player in game.players if not player.bot}
    for game in games:
        names = [player.name for player in game.players]
        outcome = who_won(game.winners).plain(names) + ("" if game.final else " (provisional)")
        line = f"  {f'Game {game.stamp.number}' if game.stamp else 'A game'}, of {listed(names)}: "
        line += "disputed, and not counted." if game.disputed else f"{outcome}."
        # Anyone can play alone against bots as often as they like, under any stamp.
        signers = [player.name for player in game.players if not player.bot]
        if len(signers) == 1 and len(people) > 1:
            line += f" WARNING: it rests on the word of {signers[0]} alone."
        yield line
    if score.split:
        yield "  Logs cannot show which side is the match. `dealerless games` has the score that you saw."
    elif score.missing:
        yield "  What is missing may change this score."
    elif score.first_to and not score.champion:
        yield "  The match is not over, or its last games are missing."


def _rows(score: Score) -> str:
    return ", ".join(f"{name} {wins}" for name, wins in score.rows) or "no game counts"


def _numbered(games: Sequence[int]) -> str:
    numbers = at_most(list(map(str, games)), MAX_NUMBERS)
    return f"{'games' if numbers[1:] else 'game'} {listed(numbers)}"


def is_or_are(count: int) -> str:
    return "is" if count == 1 else "are"
