import contextlib
import os
import random
import string

import pytest

from engine.games import read_variant, signed_form
from p2p import wire, wordlist
from p2p.audit.ledger import Excuse, Held
from p2p.errors import ProtocolError
from p2p.lobby import gossip
from p2p.lobby.commands import Declare
from p2p.lobby.formats import Note, write_attendance, write_here, write_roster
from p2p.lobby.notes import Here
from p2p.log.signing import Signer
from tests.support.lobbies import Room


def note_of(person, kind, body, serial=2**50):
    return Note.sign(person.table.player.signer, person.table.id, kind, serial, body)


def test_chat_is_relayed_once_and_stays_text():
    room = Room()
    bob, cy = room.enter("Bob"), room.enter("Cy")
    room.link(bob, cy)
    dee = room.enter("Ann", watches=True, through=cy)
    bob.say(" good \x1b]0;x\x07luck\u202e\n")
    dee.say("hello")
    for person in room.people.values():
        assert person.lines == [("chat", "good ]0;xluck", "Bob"), ("chat", "hello", "(watching) Ann")]


def test_what_was_just_said_outlasts_a_connection_that_gives_way_to_another():
    """That happens when two peers dial each other at once, as they often do when one of them arrives."""
    room = Room(eager=True, players=3)
    ann, bob, cy = room.opener, room.enter("Bob"), room.enter("Cy")
    room.progress("move", awaited=(1,))
    ann.say("heard")
    del room.people[bob.key]  # What is sent to Bob is lost.
    ann.say("lost")
    cy.say("relayed")
    ann.nudge()
    room.people[bob.key] = bob
    room.link(ann, bob)
    assert bob.said("chat") == ["heard", "lost", "relayed"] and len(bob.said("nudge")) == 1
    room.wait(gossip.RECONNECT_GRACE_S)
    assert not room.enter("Dee", watches=True).said("chat")


def test_the_opener_is_told_who_must_update_even_if_their_goodbye_is_lost():
    room = Room(game="dvorak", house_rules=("locked-banks",))
    bob = room.enter("Bob")
    bob.do(Declare("release", 1))
    room.vanish(bob)
    room.wait(10)
    assert room.opener.said("notice") == ["Bob must update Dealerless to play with locked-banks."]


def test_chat_is_rationed_by_its_author_and_by_its_hearers():
    room = Room()
    bob, burst = room.enter("Bob"), gossip.RATES["chat"][1]
    for _ in range(50):
        bob.say("spam")
    assert len(room.opener.said("chat")) == len(bob.said("chat")) == 50 - len(bob.said("refused")) < burst
    for _ in range(50):
        bob.table.company._gossip.post("chat", "from a changed program", room.now_s)
    room.settle()
    assert len(room.opener.said("chat")) == burst


def test_spectators_with_ever_new_keys_share_one_ration():
    room = Room()
    for _ in range(20):
        room.enter("Eve", watches=True).say("spam")
    assert len(room.opener.said("chat")) == gossip.GUEST_CHAT_RATE[1]


def test_a_nudge_reaches_only_whoever_is_awaited_and_not_too_often():
    room = Room(eager=True, players=3)
    bob, cy = room.enter("Bob"), room.enter("Cy")
    room.progress("move", awaited=(2,))
    bob.nudge()
    bob.nudge()
    assert (cy.said("nudge"), room.opener.said("nudge")) == (["Bob is waiting for you."], [])
    assert len(bob.said("refused")) == 1


def test_a_note_cannot_be_altered_or_moved():
    room = Room()
    bob, cy = room.enter("Bob"), room.enter("Cy")
    note = note_of(bob, "chat", "yes")
    elsewhere = Note.sign(bob.table.player.signer, bytes(16), "chat", 2**50, "yes")
    altered = [{"body": wire.pack("no")}, {"author": cy.key}, {"serial": 2**51}, {"kind": "nudge"}]
    for forged in (elsewhere, *(note._replace(**change) for change in altered)):
        with pytest.raises(ProtocolError, match="signature"):
            room.opener.table.company.receive(cy.key, forged, 0)
    assert not room.opener.lines


def test_only_the_opener_can_write_the_roster():
    room = Room()
    bob, cy = room.enter("Bob"), room.enter("Cy")
    with pytest.raises(ProtocolError, match="not from the table's opener"):
        cy.table.company.receive(bob.key, note_of(bob, "roster", write_roster(room.host.roster)), 0)


def test_a_table_with_newer_rules_says_who_must_update():
    room = Room()
    bob = room.enter("Bob")
    salt, name, _, *rest = write_roster(room.host.roster)
    bob.table.company.receive(
        room.opener.key, note_of(room.opener, "roster", (salt, name, "bridge", *rest)), 0
    )
    room.settle()
    assert "You need to update" in bob.table.ended


def test_an_older_release_can_read_a_roster_with_a_very_long_variant():
    """It refuses a note of over 16 KiB, and would then never learn that it must update."""
    rng = random.Random(1)

    def words():
        return "".join(rng.choices(string.ascii_letters, k=40))

    def card(name):
        sentences = (f"Draw {rng.randint(2, 5)} cards." for _ in range(4))
        return f"[{name}]\ntitle = {words()}\nby = {words()}\naction = {' '.join(sentences)}\n"

    cards = "".join(card(rank + suit) for rank in "A23456789TJQK" for suit in "shdc")
    rules = signed_form(read_variant(f"[variant]\ngame = dvorak\n{cards}"))
    room = Room(eager=True, game="dvorak", players=2, house_rules=rules)
    bob = room.enter("Bob")
    assert bob.signed[0].terms.house_rules == bob.lobby.settings.house_rules == rules
    assert len(wire.pack(write_roster(room.host.roster))) < min(len(rules[0]), 16 * 1024)


def test_the_largest_attendance_fits_an_older_releases_limit():
    held = (Held(bytes(8), 0, True, False, 1, (0,)),) * 2000
    excuses = (Excuse(bytes(32), bytes(32), bytes(64)),) * 100
    here = Here("Ann", "open", True, origin=bytes(16), held=held, excuses=excuses)
    assert len(wire.pack(write_attendance(here))) < 13 * 1024


def test_a_stranger_cannot_bring_in_a_crowd():
    room = Room()
    eve = room.enter("Eve", watches=True)
    for _ in range(10):
        sham = Note.sign(
            Signer(os.urandom(32)), room.table_id, "here", 1, write_here(Here("Sham", "sit", True))
        )
        room.opener.table.company.receive(eve.key, sham, 0)
    room.settle()
    assert len(room.opener.lobby.members) == 1


def test_a_player_whose_clock_was_set_back_is_heard_again():
    room, signer = Room(), Signer(bytes(32))
    room.vanish(room.enter("Bob", signer=signer))
    room.unix_s -= 3600
    room.enter("Bob", signer=signer).say("back")
    assert room.opener.said("chat") == ["back"]


def mangled(value, rng):
    if isinstance(value, tuple) and value and rng.random() < 0.85:
        at = rng.randrange(len(value))
        return (*value[:at], mangled(value[at], rng), *value[at + 1 :])
    return rng.choice(
        [None, True, -1, 0, 1, 2**40, "", "dvorak", "\x1b", b"", bytes(32), (), ((),), (1, "a")]
    )


def test_no_signed_note_however_odd_does_worse_than_close_its_link():
    rng = random.Random(1)
    for _ in range(30):
        room = Room(eager=True, players=3, bots=1, first_to=2)
        ann, bob = room.opener, room.enter("Bob")
        room.progress("move")
        for serial in range(2**50, 2**50 + 30):
            for author, hearer, kind, body in [
                (ann, bob, "roster", write_roster(room.host.roster)),
                (bob, ann, "here", write_here(bob.table.company._posted)),
                (bob, ann, "attendance", write_attendance(bob.table.company._posted)),
                (ann, bob, "attendance", write_attendance(ann.table.company._posted)),
                (bob, ann, rng.choice(["chat", "nudge", "other"]), (ann.key,)),
            ]:
                with contextlib.suppress(ProtocolError):
                    hearer.table.company.receive(
                        author.key, note_of(author, kind, mangled(body, rng), serial), 0
                    )
                hearer.table.update(0, None, (), ())
                assert hearer.lobby and hearer.table.game.is_busy


def test_the_words_are_distinct_and_fingerprints_never_change():
    assert len(set(wordlist.WORDS)) == len(wordlist.WORDS) == 256
    assert wordlist.fingerprint(bytes(32)) == "flag-album-bridge-ivory-amber"
    assert len({wordlist.new_code() for _ in range(100)}) == 100
