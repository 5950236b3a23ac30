"""The protocol's steps in plain words."""

TASKS = {
    "agree": "signing the terms",
    "commit": "sealing a secret seed",
    "reveal": "making the deck's key",
    "shuffle": "shuffling",
    "deal": "dealing",
    "turn-up": "turning up cards",
    "search": "opening the deck for a search",
    "lend": "showing a hand to one player",
    "show": "showing a hand",
    "move": "choosing a move",
    "rebuild-shuffle": "shuffling a new deck",
    "rebuild-copy": "rebuilding the deck",
    "rebuild-blind": "rebuilding the deck",
    "rebuild-tag": "rebuilding the deck",
    "acknowledge": "confirming the result",
    "open": "opening the cards",
    "closed": "finished",
}
