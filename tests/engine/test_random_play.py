"""What every game must survive: random moves, players leaving at any moment, and hostile peers."""

import pytest

from engine import bots, notation
from engine.cards import HIDDEN
from engine.game import Move
from engine.games import GAMES
from engine.view import IllegalMove, in_public
from tests.support.every_sentence import EVERY_SENTENCE
from tests.support.random_games import NAMES, table, views

TABLES = [(name, n) for name, game in GAMES.items() for n in sorted({2, 3, game.max_players})]
KINDS = [
    "play",
    "draw",
    "pass",
    "discard",
    "give",
    "thing",
    "action",
    "ace",
    "showdown",
    "take",
    "target",
    "swap",
    "move",
    "remove",
    "PLAY",
]
JUNK = [-1, -54, 54, 2**70, 10**5000, True, "", "0", "red", "black", "pair", "high-card", "flush", "\x1b[2J"]


@pytest.mark.parametrize(("name", "players"), TABLES)
@pytest.mark.parametrize("leave_rate", [0, 0.03])
def test_games_end_with_every_card_kept(name, players, leave_rate):
    for seed in range(80 if leave_rate else 20):
        dealer, rng = table(name, players, seed, leave_rate)
        for view in views(dealer):
            dealer.play(bots.choose("easy", view, rng))
        assert dealer.need.winners
        assert set(dealer.need.winners) <= set(dealer.state.playing)
        assert [event.seats for event in dealer.events if event.kind == "over"] == [dealer.need.winners]
        turns = [event.number for event in dealer.events if event.kind == "turn"]
        assert turns == list(range(1, dealer.state.turn + 1))
        assert dealer.game.refusal(dealer.state, Move("pass"))
        for event in dealer.view(None).history:
            assert "??" not in str(notation.describe(dealer.game, event))


def canonical(move):
    """A move without the orderings that make no difference to the rules."""
    if move.kind == "play" and len(set(move.args)) == 3:
        return sorted(zip(move.cards, move.args[:2], strict=True)), move.args[2]
    if move.kind in ("play", "ace", "target"):
        return move
    return move.kind, sorted(move.cards), sorted(move.args)


def twisted(move, view, rng):
    """A legal move with a part or two changed."""
    near = [
        *range(9),
        *view.game.face_up(view.state)[:20],
        *(arg for other in view.moves()[:20] for arg in other.args),
    ]
    kind, cards, args = move.kind, list(move.cards), list(move.args)
    for _ in range(rng.choice([1, 1, 2])):
        part, pool = rng.choice([(cards, view.source or [0]), (args, near), (args, JUNK)])
        match rng.randrange(5):
            case 0:
                kind = rng.choice(KINDS)
            case 1:
                part.insert(rng.randint(0, len(part)), rng.choice(pool))
            case 2 if part:
                part.pop(rng.randrange(len(part)))
            case 3 if part:
                part[rng.randrange(len(part))] = rng.choice(pool)
            case _:
                part.reverse()
    return Move(kind, tuple(dict.fromkeys(cards)), tuple(args))


@pytest.mark.parametrize(
    ("name", "players", "variant"), [*((*it, None) for it in TABLES), ("dvorak", 3, EVERY_SENTENCE)]
)
def test_only_listed_moves_are_allowed(name, players, variant):
    refused = allowed = 0
    for seed in range(8):
        dealer, rng = table(name, players, seed, 0.003, variant)
        for view in views(dealer):
            moves = view.moves()
            listed = [canonical(move) for move in moves]
            assert all(view.refusal(move) is None for move in rng.sample(moves, min(len(moves), 10)))
            for _ in range(15):
                move = twisted(rng.choice(moves), view, rng)
                view.game.refusal(view.state, in_public(view.choice, move))
                if view.choice.unseen_to is None and move.cards:
                    assert view.game.refusal(view.state, move._replace(cards=(HIDDEN,) * len(move.cards)))
                if reason := view.refusal(move):
                    assert str(reason).isprintable() and str(reason).endswith(".")
                    refused += 1
                else:
                    assert canonical(move) in listed and not any(arg is True for arg in move.args)
                    allowed += 1
            dealer.play(rng.choice(moves))
    assert refused > allowed > 0


@pytest.mark.parametrize("name", GAMES)
def test_every_move_can_be_read_and_typed(name):
    for seed in range(8):
        dealer, rng = table(name, GAMES[name].max_players, seed, 0.003)
        for view in views(dealer):
            move = rng.choice(view.moves())
            line = notation.typed(view, move, NAMES)
            assert notation.parse_move(view, f" {line.upper()}\r\n", NAMES) == move
            assert line in notation.completions(view, line[:3], NAMES)
            assert notation.move_words(view, move) and notation.prompt(view) and notation.examples(view)
            assert notation.rules_now(view) and notation.rules_now(dealer.view(None))
            garbled = "".join(rng.choice([c, c, c, "", " ", "@", "9", "²", "\0"]) for c in line)
            try:
                move = notation.parse_move(view, garbled, NAMES)
            except IllegalMove as error:
                assert str(error).endswith(".") and str(error).isprintable()
            dealer.play(move)
        assert notation.rules_now(dealer.view(0)) and not notation.prompt(dealer.view(0))


@pytest.mark.parametrize("name", GAMES)
def test_a_refused_move_changes_nothing(name):
    dealer, _ = table(name, 2, 0)
    before = dealer.view(dealer.need.seat)
    with pytest.raises(IllegalMove, match="not in your hand"):
        dealer.play(Move("play", (dealer.deck[0],)))
    assert dealer.view(dealer.need.seat) == before
    assert dealer.view(1 - dealer.need.seat).refusal(before.moves()[0]) == "It is not your turn."
