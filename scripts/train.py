"""Teach a game's evaluator by self-play, with TD(lambda), and write its weights.

    python -m scripts.train GAME --games N [--seed S] [--fresh] [...]

It goes on from the game's weights unless told to start afresh, and rewrites their file after each round.
Two players have one network, and larger tables another, which `--tables` chooses.
Games are played by the very network that the program uses; numpy only fits the weights.

A file of weights begins with the commands that made it. At larger tables, `--mixed` should give some seats to
`normal`, because self-play alone learns a truce that anyone else exploits. A long run needs a low `--decay`,
or it forgets as fast as it learns. A new input starts at zero, but a changed one needs `--fresh`. New weights
change every review, and every figure on advice in docs/measurements.md.
"""

import argparse
import time
from collections import deque
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from engine import bots
from engine.belief import Belief
from engine.evaluation import Odds, Outlook, share, weights_file
from engine.game import Choose, Over, Setup
from engine.games import GAMES
from engine.network import SCALE, Network, read_weights
from engine.plain import PlainDealer
from engine.variants.model import Variant
from engine.view import as_seen_by

FIRST, SECOND = 64, 16
WARM_UP = 2000
"""Games that are played before trained weights are first fitted again."""
ROWS, BATCH = 80_000, 512
LAMBDA = 0.6
EXPLORATION = 0.06
"""The share of random moves. The review must rate bad moves too."""
MAX_ROUNDS = 25
"""A game is cut short once everyone has had this many turns."""


class Episode(NamedTuple):
    """What one seat saw, up to the end of the game or the next random move."""

    rows: np.ndarray
    own: list[bool]
    """Which rows follow the seat's own move. Only those pass their value back to earlier rows."""
    result: float | None
    """None if the episode was cut short, and the value of its last row must stand in."""


def self_play(game, evaluator, network, rng, watching=False, tables="1", mixed=0.0, rules=0.15):
    """The episodes of one game. While the network is only watching, `normal` plays.

    At a table of three or more, `normal` takes each seat but one with the chance `mixed`, and is not noted.
    There, what is best depends on the others' style, and a network that has met only itself is easy to beat.
    """
    shares = [int(part) for part in tables.split(",")]
    players = rng.choices(range(2, 2 + len(shares)), shares)[0]
    learners = list(range(players))
    if mixed and players > 2:
        first = rng.choice(learners)
        learners = [seat for seat in learners if seat == first or rng.random() >= mixed]
    variant = Variant(game.name, tuple(rule for rule in game.house_rules if rng.random() < rules))
    dealer = PlainDealer.start(game, Setup(players, 0, variant), rng)
    beliefs, seen, told = [Belief() for _ in range(players)], [[] for _ in range(players)], 0

    def episode(seat, result):
        rows, own = zip(*seen[seat], strict=True)
        seen[seat] = []
        return Episode(np.array(rows, np.uint8), own, result)

    while isinstance(choice := dealer.need, Choose):
        for event in dealer.events[told:]:
            for seat in learners:
                beliefs[seat].note(event_seen := as_seen_by(event, (seat,)))
                evaluator.note(beliefs[seat], event_seen)
        told, state = len(dealer.events), dealer.state
        too_long = state.turn > MAX_ROUNDS * players
        explores = choice.seat in learners and rng.random() < EXPLORATION
        odds = [Odds(belief.piles) for belief in beliefs]
        for seat in learners:
            if explores or too_long or rng.random() < 0.8 / players:
                row = evaluator.features(state, seat, tuple(dealer.hands[seat]), odds[seat])
                seen[seat].append((row, False))
            if explores or too_long:
                yield episode(seat, None)
        if too_long:
            return
        if (seat := choice.seat) not in learners:
            dealer.play_legal(bots.choose("normal", dealer.view(seat), rng))
            continue
        outlook = Outlook(game, evaluator, network, seat, odds[seat])
        hand, source = tuple(sorted(dealer.hands[seat])), tuple(sorted(dealer.pile(choice.source)))
        if explores:
            move = rng.choice(game.moves(state, source))
        elif not watching:
            move = outlook.quick_choice(state, hand, source)[0]
        else:
            move = bots.choose("normal", dealer.view(seat), rng)
        state, hand = outlook.after(state, hand, move)
        if not isinstance(game.need(state), Over) and not outlook.follow_ups(state, hand):
            seen[seat].append((evaluator.features(state, seat, hand, odds[seat]), True))
        dealer.play_legal(move)
    yield from (episode(seat, share(dealer.need, seat)) for seat in range(players) if seen[seat])


class Learner:
    """The network in floating point, fitted by AdamW. What it hands out is a running average of its weights.

    An amount has a column for each of its steps, and one more for its size. That one learns the trend from
    few games, and is folded into the steps when the weights are written.
    """

    def __init__(self, inputs, weights, rng):
        self.inputs, self.rng = inputs, rng
        steps = [(index, step) for index, each in enumerate(inputs) for step in range(1, each.top + 1)]
        self.source = np.array([index for index, _ in steps])
        self.low = np.array([step for _, step in steps], np.uint8)
        self.high = np.array([255 if inputs[index].ordered else step for index, step in steps], np.uint8)
        self.tops = np.array([each.top for each in inputs], np.uint8)
        self.slope = np.array([3 / each.top * (each.ordered and each.top > 2) for each in inputs], np.float32)
        if weights:
            weights = {each.name: np.zeros((each.top, FIRST)) for each in inputs} | weights
            first = np.array([row for each in inputs for row in weights[each.name]]) / SCALE
            trend = np.array([np.mean(weights[each.name], 0) for each in inputs]) / SCALE
            trend *= (self.slope > 0)[:, None]
            first = np.vstack([first - trend[self.source], trend / np.maximum(self.slope, 1e-9)[:, None]])
            middle, output = np.array(weights["middle"]) / SCALE, np.array(weights["output"][0]) / SCALE
            values = (
                first,
                np.array(weights["bias"][0]) / SCALE,
                middle[:-1],
                middle[-1],
                output[:-1],
                output[-1:],
            )
        else:
            first = rng.normal(0, 0.03, (len(steps) + len(inputs), FIRST))
            middle, output = rng.normal(0, 0.15, (FIRST, SECOND)), rng.normal(0, 0.2, SECOND)
            values = first, np.full(FIRST, 0.1), middle, np.full(SECOND, 0.1), output, np.zeros(1)
        self.now = [value.astype(np.float32) for value in values]
        self.average = [value.copy() for value in self.now]
        self.moments = [(np.zeros_like(value), np.zeros_like(value)) for value in self.now]
        self.steps = 0

    def columns(self, rows):
        rows = np.minimum(rows, self.tops)
        spread = rows[:, self.source]
        steps = (spread >= self.low) & (spread <= self.high)
        return np.concatenate([steps, rows * self.slope], axis=1, dtype=np.float32)

    @staticmethod
    def forward(values, columns):
        first = np.maximum(columns @ values[0] + values[1], 0)
        second = np.maximum(first @ values[2] + values[3], 0)
        return first, second, 1 / (1 + np.exp(-(second @ values[4] + values[5])))

    def fit(self, episodes, rate, decay):
        """One pass over some episodes. Returns the root mean square of the error before it."""
        rows = np.concatenate([episode.rows for episode in episodes])
        parts = np.array_split(rows, len(rows) // BATCH + 1)
        chances = np.concatenate([self.forward(self.average, self.columns(part))[2] for part in parts])
        targets, end, values = [], len(rows), chances.tolist()
        for episode in reversed(episodes):
            target = values[end - 1] if episode.result is None else episode.result
            for own in reversed(episode.own):
                end -= 1
                targets.append(target)
                if own:
                    target += (1 - LAMBDA) * (values[end] - target)
        targets = np.array(targets[::-1], np.float32)
        for batch in np.array_split(self.rng.permutation(len(rows)), len(parts)):
            self.step(self.columns(rows[batch]), targets[batch], rate, decay)
        return np.sqrt(np.mean((targets - chances) ** 2))

    def step(self, columns, targets, rate, decay):
        first, second, chances = self.forward(self.now, columns)
        out = (chances - targets) / len(targets)
        middle = np.outer(out, self.now[4]) * (second > 0)
        front = middle @ self.now[2].T * (first > 0)
        slopes = columns.T @ front, front.sum(0), first.T @ middle, middle.sum(0), out @ second, out.sum()
        self.steps += 1
        for value, average, (mean, square), slope in zip(
            self.now, self.average, self.moments, slopes, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += max(0.002, 1 / self.steps) * (slope * slope - square)
            value -= rate * (mean / (np.sqrt(square) + 1e-6) + decay * value * (value.ndim > 1))
            value[np.abs(value) < 1e-12] = 0  # Denormal numbers are slow.
            average += max(0.004, 1 / self.steps) * (value - average)

    def weights(self):
        first, bias, middle, middle_bias, output, output_bias = self.average
        steps, trend = first[: len(self.source)], first[len(self.source) :] * self.slope[:, None]
        first = steps + trend[self.source]
        named = {each.name: first[self.source == index] for index, each in enumerate(self.inputs)}
        named |= {"bias": [bias], "middle": [*middle, middle_bias], "output": [[*output, *output_bias]]}
        return {name: np.rint(np.array(rows) * SCALE).astype(int).tolist() for name, rows in named.items()}


def as_text(weights):
    return "".join(f"{name} {' '.join(map(str, row))}\n" for name, rows in weights.items() for row in rows)


def main():
    parser = argparse.ArgumentParser(description="Teach a game's evaluator by self-play.")
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--games", type=int, default=0)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--rate", type=float, default=0.0015, help="the learning rate")
    parser.add_argument("--decay", type=float, default=1.5, help="how strongly weights are drawn to zero")
    parser.add_argument("--watch", type=int, default=0, help="so many are first played by `normal`")
    parser.add_argument("--tables", default="1", help="how often 2, 3, 4... players sit down, such as 0,5,4")
    parser.add_argument("--mixed", type=float, default=0.0, help="`normal`'s share of larger tables' seats")
    parser.add_argument("--rules", type=float, default=0.15, help="how often each house rule is in force")
    parser.add_argument("--round", type=int, default=200, help="how many games are played between fittings")
    parser.add_argument("--memory", type=int, default=80_000, help="how many episodes are kept for fitting")
    parser.add_argument("--fresh", action="store_true", help="start from random weights")
    args = parser.parse_args()
    game, rng = GAMES[args.game], Random(f"train/{args.seed}")
    evaluator = game.analyst(Variant(game.name)).evaluator
    path = Path(__file__).parent.parent / "engine" / game.name / weights_file(1 + len(args.tables.split(",")))
    text = "" if args.fresh else path.read_text()
    heading = [line for line in text.splitlines() if line.startswith("#")]
    learner = Learner(evaluator.inputs, read_weights(text), np.random.default_rng(rng.getrandbits(64)))
    memory = deque(maxlen=args.memory)
    for played in range(args.round, args.games + 1, args.round):
        watching = played <= args.watch
        network = Network(evaluator.inputs, learner.weights())
        for _ in range(args.round):
            memory.extend(
                self_play(game, evaluator, network, rng, watching, args.tables, args.mixed, args.rules)
            )
        if not args.fresh and played < WARM_UP:
            continue  # So few games would only be learned by heart.
        # Later games were played better, so they are drawn more often.
        kept, episodes, rows = list(memory), [], 0
        while rows < ROWS and len(episodes) < 2 * len(kept):
            episodes.append(kept[int(len(kept) * rng.random() ** 0.6)])
            rows += len(episodes[-1].own)
        error = learner.fit(episodes, args.rate, args.decay)
        command = f"# python -m scripts.train {game.name} --games {played} --seed {args.seed}"
        command += f" --rate {args.rate} --decay {args.decay} --watch {args.watch}" + " --fresh" * args.fresh
        for option in ("tables", "mixed", "rules", "round", "memory"):
            if (value := getattr(args, option)) != parser.get_default(option):
                command += f" --{option} {value}"
        path.write_text("\n".join([*heading, command, as_text(learner.weights())]))
        print(f"{played} games, {time.process_time():.0f} s, error {error:.4f}", flush=True)


if __name__ == "__main__":
    main()
