"""Each card's Action: plain, on empty piles, into a full Bank, in a Showdown, and fetched by a joker."""

import pytest

from engine.cards import NAMES as CARD_NAMES
from engine.cards import names
from engine.game import Over, Shuffle
from engine.view import IllegalMove
from tests.support.positions import cards
from tests.support.positions import dvorak_turn as turn

# With Ann holding 9d and Bob 3h Td Qc: the answers that the Action takes, and what it changes.
BANKS = ("2h 4h 6h 8h", "Qd Qh 5c")
EFFECTS = {
    "3s": ([], {"hand sizes": (4, 3)}),
    "4s": (["Kh"], {"Ann's Bank": "2h 4h 6h 8h Kh"}),
    "5s": (["4h"], {"hand sizes": (1, 3), "Bank sizes": (4, 3)}),
    "6s": ([], {"River size": 1}),
    "7s": ([], {"turned": 3}),
    "8s": (["As"], {"Ann's hand": "9d As"}),
    "9s": (["Bob", "3h Td for Qd 5c"], {"Bob's Bank": "3h Td Qh", "Bob's hand": "5c Qc Qd"}),
    "Ts": (["Bob red"], {"Bob's hand": "Qc"}),
    "Js": (["Td"], {"Ann's hand": "9d Td", "Bob's hand": "3h Qc"}),
    "Qs": (["Bob", "Qh"], {"Bob's hand": "3h Td", "Bob's Bank": "5c Qd"}),
    "Ks": (["5c"], {"Ann's Bank": "2h 4h 5c 6h 8h", "Bob's Bank": "Qd Qh"}),
}


def facts(game):
    state = game.state
    return {
        "hand sizes": state.hands[:2],
        "Bank sizes": tuple(map(len, state.banks[:2])),
        "River size": len(state.river),
        "turned": sum(len(event.cards) for event in game.events if event.kind == "turned"),
        "Ann's hand": names(sorted(game.hands[0])),
        "Bob's hand": names(sorted(game.hands[1])),
        "Ann's Bank": names(sorted(state.banks[0])),
        "Bob's Bank": names(sorted(state.banks[1])),
    }


def discards(game):
    return set(names(game.state.discards).split())


def shuffles(game):
    return [names(need.add) for need in game.needs if isinstance(need, Shuffle)]


@pytest.mark.parametrize("card", EFFECTS)
@pytest.mark.parametrize("fetched", [False, True])
@pytest.mark.parametrize("showdown", [False, True])
def test_each_action(card, fetched, showdown):
    answers, changes = EFFECTS[card]
    played = "RJ" if fetched else card
    game = turn(f"{played} 9d", "3h Td Qc", banks=BANKS, river="Jc" * showdown, start=showdown)
    game.do(*["showdown"] * showdown, f"action {played}", *[card] * fetched)
    for answer in answers:
        assert played not in discards(game)
        assert CARD_NAMES.index(card) not in game.deck
        game.do(answer)
    if game.need.ask == "trim":
        game.do(names(game.state.banks[0][5:]))
    seen = facts(game)
    seen["River size"] -= showdown
    assert changes.items() <= seen.items()
    assert played in discards(game)
    assert game.asks == (int(showdown), "play")
    if fetched:
        assert shuffles(game) == [""] * (card[0] in "345678") + [card]
    else:
        assert shuffles(game) == [""] * (card[0] in "48")


@pytest.mark.parametrize("card", [*EFFECTS, "RJ"])
def test_with_every_pile_empty_an_action_does_nothing(card):
    game = turn(card, "", rest=None)
    before = facts(game)
    game.do(f"action {card}", *{"9": ["Bob"], "T": ["Bob red"], "J": ["Bob"], "Q": ["Bob"]}.get(card[0], []))
    # The turn is over, and the card itself came back as Bob's draw.
    assert game.asks == (1, "play") and game.hand(1) == {card}
    assert facts(game) == before | {"hand sizes": (0, 1), "Ann's hand": "", "Bob's hand": card}


@pytest.mark.parametrize(("card", "count"), [("3s", 3), ("5s", 1), ("6s", 1), ("7s", 3)])
def test_an_empty_deck_is_remade_without_the_card_being_played(card, count):
    game = turn(f"{card} 9d", "", deck="2c" if count > 1 else "", rest=False).do(f"action {card}")
    got = [event.cards for event in game.events if event.kind in ("drew", "turned")]
    assert [len(each) for each in got] == ([1, 2] if count > 1 else [1])
    [added] = shuffles(game)
    assert card not in added and len(game.deck) == 52 - count


@pytest.mark.parametrize("card", ["4s", "8s", "BJ"])
def test_searching_an_empty_deck_leaves_the_discards_alone(card):
    game = turn(f"{card} 9d", "", banks=BANKS, rest=False).do(f"action {card}")
    assert game.asks == (0, "play") and not game.deck and not shuffles(game)


@pytest.mark.parametrize("card", ["4s", "8s", "BJ"])
def test_a_searcher_alone_sees_the_deck_and_may_take_nothing(card):
    game = turn(f"{card} 9d", "", banks=BANKS).do(f"action {card}")
    assert game.view(0).source == tuple(sorted(game.deck)) and game.view(1).source == ()
    assert set(game.view(1).history[-1].cards) == {-1}
    assert shuffles(game.do("pass")) == [""] and game.hand(0) == {"9d"}


@pytest.mark.parametrize(
    ("moves", "excess", "bank"),
    [
        (["thing 9d"], "9d", "2h 4h 6h 8h Jc"),
        (["action 4s", "Kh"], "Jc", "2h 4h 6h 8h Kh"),
        (["action 7s"], "2h 3c 4h", "3d 3s 6h 8h Jc"),
        (["action Ks", "Qd Qh"], "2h 4h", "6h 8h Jc Qd Qh"),
        (["action RJ", "Kd", "5c"], "5c", "2h 4h 6h 8h Jc"),
    ],
)
def test_an_overflowing_bank_is_cut_to_five_by_its_owner(moves, excess, bank):
    game = turn("4s 7s Ks RJ 9d", "", banks=("2h 4h 6h 8h Jc", "Qd Qh 5c"), deck="3c 3d 3s").do(*moves)
    assert game.asks == (0, "trim")
    assert game.do(excess).bank(0) == cards(bank) and cards(excess) <= discards(game)


def test_five_nine_and_ace_keep_a_full_bank_at_five():
    full = {"banks": ["2h 4h 6h 8h Jc"], "deck": "3c", "aces": "Ad"}
    assert turn("5s 9d", "", **full).do("action 5s", "Jc").bank(0) == cards("2h 4h 6h 8h 3c")
    assert turn("9s 9d", "", **full).do("action 9s", "me", "9d Jc").bank(0) == cards("2h 4h 6h 8h 9d")
    assert turn("9d", "", **full).do("ace Ad Jc").bank(0) == cards("2h 4h 6h 8h Ad")


@pytest.mark.parametrize("victim", ["2h", "Qd", "Jc"])
def test_an_ace_is_set_aside_and_replaces_a_card_as_a_later_action(victim):
    game = turn("As 9d", "", banks=BANKS, river="Jc").do("action As")
    with pytest.raises(IllegalMove, match="played your Action"):
        game.do(f"ace As {victim}")
    before = names(sum(game.state.banks, game.state.river))
    game.do("pass", "pass", "draw", f"ace As {victim}")
    assert names(sum(game.state.banks, game.state.river)) == before.replace(victim, "As")
    assert discards(game) == {victim} and game.state.aces == ((), ())


def test_an_ace_with_nothing_to_replace_waits():
    assert turn("9d", "", aces="As").offered() == {"thing 9d", "action 9d", "pass"}


def test_a_two_needs_a_showdown():
    with pytest.raises(IllegalMove, match="only in a Showdown"):
        turn("2s", "").do("action 2s")


@pytest.mark.parametrize("moves", [["action 2s"], ["action BJ", "2c"]])
def test_a_two_lets_anyones_lone_twos_win(moves):
    game = turn("2s BJ", "", banks=("Ac Ad Ah As RJ", "2h 2d 5c 9d Kh"), start=True).do("showdown", *moves)
    assert game.need == Over((1,))
    assert "Bob has a lone pair of twos: 2h 2d Kh 9d 5c." in game.story()


def test_four_score_offers_only_what_completes_a_hand():
    game = turn("4s", "", banks=["9h 9d 9c"], river="5c", deck="9s 5d BJ Kh", rest=False).do("action 4s")
    assert game.offered() == {"take 5d", "take BJ", "pass"}
    with pytest.raises(IllegalMove, match="completes a hand"):
        game.do("9s")


def test_fifty_fifty_with_an_empty_bank_only_banks():
    assert turn("5s 9d", "", deck="3c").do("action 5s").bank(0) == {"3c"}


def test_a_river_of_six_loses_any_one():
    game = turn("6s 9d", "", river="2c 3c 4c 5c 7c", deck="8c").do("action 6s")
    assert len(game.offered()) == 6
    assert names(game.do("3c").state.river) == "2c 4c 5c 7c 8c"


@pytest.mark.parametrize(
    ("deck", "house_rule", "banked"),
    [
        ("3c 9h 3d", False, "3c 3d"),
        ("3c 9h Kd", False, ""),
        ("3c BJ 4c", False, ""),
        ("RJ 3c BJ", False, "BJ RJ"),
        ("3c 9h Kd", True, "Kd"),
        ("3c 3h Kd", True, "3c 3h Kd"),
    ],
)
def test_lucky_seven(deck, house_rule, banked):
    game = turn("7s 9d", "", banks=["Kc"], deck=deck, rules=["seven-matches-bank"] * house_rule).do(
        "action 7s"
    )
    assert game.bank(0) == {"Kc"} | cards(banked)
    assert discards(game) == {"7s"} | cards(deck) - cards(banked)


@pytest.mark.parametrize(("moves", "suited"), [(["action 8s"], "3s"), (["action BJ", "8h"], "3h")])
def test_crazy_eights_follows_its_own_suit_and_shows_its_find(moves, suited):
    game = turn("8s BJ", "", deck="8h 8d 3s 3h RJ", rest=False).do(*moves)
    assert game.offered() - {"take 8h"} == {"take 8d", f"take {suited}", "pass"}
    assert "Ann finds 8d and keeps it." in game.do("8d").story(1)


def test_cloud_nine_is_the_targets_choice_and_takes_at_least_one():
    game = turn("9s 9d", "3h", banks=BANKS).do("action 9s", "Bob")
    assert game.asks == (1, "swap")
    assert game.offered() == {"swap 3h for Qd", "swap 3h for Qh", "swap 3h for 5c"}


@pytest.mark.parametrize(("hand", "bank"), [("", "Qd"), ("3h", "")])
def test_cloud_nine_needs_both_a_hand_and_a_bank(hand, bank):
    assert turn("9s 9d", hand, banks=("", bank)).do("action 9s", "Bob").asks == (0, "play")


@pytest.mark.parametrize(("colour", "kept"), [("red", "3c BJ"), ("black", "3h RJ")])
def test_ten_takes_jokers_too_and_all_see_the_hand(colour, kept):
    game = turn("Ts 9d", "3c 3h BJ RJ", "").do("action Ts", f"Bob {colour}")
    assert game.hand(1) == cards(kept) and "Bob shows their hand: 3c 3h BJ RJ." in game.story(2)


def test_a_jack_must_take_from_another_and_only_those_two_see():
    game = turn("Js 9d", "3c 3h", "").do("action Js")
    assert game.offered() == {"target Bob", "target Cy"}
    assert game.do("Bob").offered() == {"take 3c", "take 3h"}
    game.do("3h")
    assert "Ann takes 3h from Bob." in game.story(1)
    assert game.story(2)[-2:] == ["Ann looks at Bob's hand.", "Ann takes 1 card from Bob."]


def test_a_queen_puts_aces_highest_and_jokers_lowest():
    game = turn("Qs 9d", "Kc Ac BJ", banks=("", "RJ 2c")).do("action Qs", "Bob")
    assert (game.hand(1), game.bank(1)) == (cards("Kc BJ"), {"RJ"})


def test_a_queens_target_chooses_among_ties():
    game = turn("Qs 9d", "BJ RJ", banks=("", "Kc Kd 3c")).do("action Qs", "Bob")
    assert (game.asks, game.offered()) == ((1, "behead-hand"), {"discard BJ", "discard RJ"})
    assert game.do("RJ").offered() == {"remove Kc", "remove Kd"}
    assert game.do("Kd").bank(1) == cards("Kc 3c")


def test_a_king_moves_one_card_or_two_queens_from_anywhere():
    def king():
        return turn("Ks 9d", "", "", banks=("Qc", "Qd 5c", "Qh"), river="Qs").do("action Ks")

    assert king().do("Qd Qh").bank(0) == cards("Qc Qd Qh")
    assert king().do("Qc Qh").bank(0) == cards("Qc Qh")
    assert king().do("Qc").bank(0) == {"Qc"}
    for wrong in ("Qd 5c", "Qs", "Qc Qd Qh"):
        with pytest.raises(IllegalMove, match="one card, or two Queens"):
            king().do(wrong)


def test_a_joker_offers_only_what_could_be_played_now():
    spec = {"deck": "As RJ 2c Jc 3c", "rest": False, "banks": ("2h 4h 6h 8h Th",)}
    assert turn("BJ", "", **spec).do("action BJ").offered() == {"take Jc", "take 3c", "pass"}
    last = turn("9d", "BJ", start=True, **spec).do("showdown", "pass", "action BJ")
    assert last.offered() == {"take 2c", "take 3c", "pass"}


def test_a_joker_that_fetches_the_last_card_draws_from_the_discards():
    game = turn("BJ 9d", "", deck="3c", rest=False).do("action BJ", "3c")
    assert len(game.hands[0]) == 4 and game.hand(0).isdisjoint({"3c", "BJ"})
