"""Fingerprints and table codes, in words that people can say across a room."""

import functools
import secrets
import unicodedata

FINGERPRINT_WORDS = 5
CODE_WORDS = 5

# One word for each byte. Changing the list or its order would change everyone's fingerprint.
WORDS = """
acorn actor agent album almond amber anchor angel ankle apple apron arrow artist atlas attic autumn bacon
badger bagel bamboo banana banjo barrel basket beaver bingo bishop bonus bottle bridge bronze bucket butter
cabin cactus camel candle canoe canyon carpet castle cello cherry cinema circus cliff clock cloud cobra
coffee comet cookie copper cousin cowboy crab crayon crown cube daisy dancer denim desk diesel doctor domino
donkey dragon drum eagle earth echo elbow engine falcon farmer fence ferry finger flag flute forest fossil
fox frog galaxy garden garlic gecko ghost giant ginger glove goat goose grape gravy guitar hammer hawk hazel
helmet hero hippo honey hotel husky igloo insect iron island ivory jacket jaguar jazz jelly jigsaw judge
juice jungle karate kayak kitten kiwi koala ladder lagoon laptop laser lava lemon lily lion lizard lotus
lunch magnet mango maple meadow melon mirror monkey moon moth motor mouse muffin museum napkin nectar needle
nest ninja noodle nurse nutmeg oasis ocean olive onion opera orange orbit owl oyster paddle palace panda
paper parrot pasta peach peanut pencil pepper piano picnic pigeon pillow pilot pirate pizza planet plum pony
potato puppy puzzle quartz quilt rabbit radar radio raven rhino ribbon robot rocket ruby salad salmon sandal
scarf school shadow shark sheep shrimp silver snake sofa spider sponge spring squid statue storm sugar
summer sunset swan taxi teapot temple tennis tiger toast tomato torch tower trophy tulip tunnel turkey
turtle uncle valley velvet violin wagon walnut walrus wasp wheel window winter wizard wolf yellow yoga zebra
zero zigzag zipper zombie
""".split()  # noqa: SIM905


@functools.lru_cache(maxsize=256)
def fingerprint(key: bytes) -> str:
    from p2p.hashing import digest  # The first screen does not wait for hashlib and msgpack.

    return _spell(digest("fingerprint", key)[:FINGERPRINT_WORDS])


def new_code() -> str:
    return _spell(secrets.token_bytes(CODE_WORDS))


def normal_code(code: str) -> str:
    """What counts in a code: its letters and digits, whatever their case and whatever stands between them."""
    return "".join(c for c in unicodedata.normalize("NFKC", code).casefold() if c.isalnum())


def _spell(data: bytes) -> str:
    return "-".join(WORDS[byte] for byte in data)
