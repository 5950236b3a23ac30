"""Encodings that must never be accepted as a point."""

from p2p.deck import group

FIELD = 2**255 - 19
ORDER_TWO = (FIELD - 1).to_bytes(32, "little")
ORDER_FOUR = bytes(32)


def off_the_curve():
    d = -121665 * pow(121666, -1, FIELD)
    y = next(
        y for y in range(2, 99) if pow((y * y - 1) * pow(d * y * y + 1, -1, FIELD), FIELD // 2, FIELD) != 1
    )
    return y.to_bytes(32, "little")


def bad_points(good=group.BASE):
    return {
        "identity": group.IDENTITY,
        "identity with its sign bit set": (1 + 2**255).to_bytes(32, "little"),
        "identity beyond the field": (FIELD + 1).to_bytes(32, "little"),
        "beyond the field": (FIELD + 3).to_bytes(32, "little"),
        "order two": ORDER_TWO,
        "order four": ORDER_FOUR,
        "plus order two": group.add(good, ORDER_TWO),
        "plus order four": group.add(good, ORDER_FOUR),
        "off the curve": off_the_curve(),
    }


def with_part(data, index, part):
    """The bytes with one 32-byte part replaced."""
    return data[: 32 * index] + part + data[32 * index + 32 :]


def part(data, index):
    return data[32 * index : 32 * index + 32]
