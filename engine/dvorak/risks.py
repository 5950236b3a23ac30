"""What can still go wrong for someone who declares a Showdown."""

from engine.cards import TWO, rank, without
from engine.dvorak.printed import Action
from engine.dvorak.scoring import best_hand, hand_words
from engine.dvorak.state import State
from engine.dvorak.steps import ANY_BANK, RIVER, all_of
from engine.phrases import either, listed
from engine.view import View
from engine.words import Words

_MOST_NAMED = 3


def showdown_risks(view: View) -> list[Words]:
    """A sentence for each, from what this seat can see."""
    state: State = view.state
    assert view.seat is not None
    mine, locked = best_hand(state.banks[view.seat], state.river, state.twos), state.rules.locked_banks
    rivals = without(state.playing, (view.seat,))
    answering = without(rivals, state.misses)
    risks = []
    for seat in rivals:
        theirs, who = best_hand(state.banks[seat], state.river, state.twos), Words.seat(seat)
        if theirs and mine and theirs.strength >= mine.strength:
            how = "ties with" if theirs.strength == mine.strength else "beats"
            risks.append(Words("{} already has {}, which {} you.", who, hand_words(theirs), how))
        elif seat in answering and state.hands[seat] and len(state.banks[seat]) + len(state.river) >= 4:
            risks.append(Words("{} plays after you, and may bank a card that beats you.", who))
    armed = [Words.seat(seat) for seat in answering if state.aces[seat]]
    if armed and (state.river or not locked):
        exposed = "a card of the River" if locked else "one of your cards"
        risks.append(Words("{} can put a set-aside card in place of {}.", listed(armed), exposed))
    if not any(state.hands[seat] for seat in answering):
        return risks

    seen = {*view.game.face_up(state), *view.hand}
    unseen = [state.rules.actions[card] for card in state.rules.deck if card not in seen]
    short = len(state.banks[view.seat]) + len(state.river) == 5
    loss = "may leave you with no hand" if short else "may spoil your hand"
    robbers = [it for it in unseen if any(s.name == "king" or s.source == ANY_BANK for s in all_of(it.steps))]
    drainers = [it for it in unseen if any(step.source == RIVER for step in all_of(it.steps))]
    for actions, place, at_risk in (robbers, "your Bank", not locked), (drainers, "the River", state.river):
        if actions and at_risk:
            template = "{} takes a card from {}, which {}. You have not seen {} of them."
            risks.append(Words(template, _titles(actions), place, loss, len(actions)))
    rabbits = [it for it in unseen if any(step.name == "rabbit" for step in all_of(it.steps))]
    twos = any(rank(card) == TWO for seat in rivals for card in state.banks[seat] + state.river)
    if rabbits and twos and not state.twos:
        risks.append(Words("After {}, a lone pair of twos would beat you.", _titles(rabbits)))
    return risks


def _titles(actions: list[Action]) -> str:
    titles = list(dict.fromkeys(action.title for action in actions))
    return either(titles if len(titles) <= _MOST_NAMED else [*titles[: _MOST_NAMED - 1], "another card"])
