import json
import sys

HANDS = [None, "high-card", "pair", "two-pair", "three-of-a-kind", "straight", "flush", "full-house"]
HANDS += ["four-of-a-kind", "straight-flush", "five-of-a-kind"]


def merit(move):
    """Win if possible. Otherwise call a Showdown, make the best hand, or at least bank or shed cards."""
    return (
        move.get("wins", False),
        move["kind"] == "showdown",
        HANDS.index(move["hand"]),
        move["kind"] == "thing",
        len(move["cards"]) if move["kind"] != "action" else -1,
    )


for line in sys.stdin:
    message = json.loads(line)
    if message["event"] == "choose":
        best = max(message["moves"], key=merit)
        print(json.dumps({"move": best["move"]}), flush=True)
