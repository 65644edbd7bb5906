"""Ways to damage a valid file. Each takes the bytes and a `random.Random`."""

import json
import re

NUMBERS = [
    *("0", "1", "-1", "-0", "0.0", "255", "1e-320", "1e-300", "1e30", "1e300", "1e308", "-1e308", "1e999", "1e-999"),
    *("nan", "inf", "-inf", "NA", "4294967296", "999999999999", "9223372036854775807", "9" * 30, "9" * 5000),
    *("1,5", "1,000", "1_0", "0x10", ".", "-", "", "\u0663", "\u00b2", "\u22121"),
]
MARKS = [
    *" \t\n\r\0\x0b\x0c\x1a\x1c\x85\xa0\u2028\ufeff\u0130\u017f\u212a\xdf\xe9\"'>@#+-.,;:=|()[]{}<\\/%*_0AaN",
    *("\n\n", '""', "//\n", "##FASTA\n", "\n>", "MOTIF ", "track ", "sep=,\n"),
]
VALUES = [None, True, 0, -1, 1, 0.5, 300, 10**9, 2**63 - 1, 10**400, 1e-320, 1e308, -1e308, float("nan"), float("inf")]
VALUES += ["", "x", "1", "nan", "\ud800", "varied", "__init__", [], [[]], [0], [None], [[0, 0, 0, 0]], {}, {"x": 1}]
TOKEN, NUMBER = re.compile(rb"[\w.]+|\s|."), re.compile(rb"\d[\d.]*")
LONG = 150_000  # bytes: enough to show up quadratic time, and more than the csv module takes in a cell


def replace_one(pattern, data, rng, change):
    found = list(pattern.finditer(data))
    if not found:
        return data
    match = rng.choice(found)
    return data[: match.start()] + change(match[0]) + data[match.end() :]


def change_byte(data, rng):
    place = rng.randint(0, len(data))
    return data[:place] + rng.choice([rng.randbytes(1), b"\xff\xff\xff\x7f", bytes(4)]) + data[place + 1 :]


def overwrite_word(data, rng):
    """Keeps the offsets of a binary file."""
    place = rng.randint(0, len(data))
    return data[:place] + rng.choice([rng.randbytes(4), b"\xff" * 4, bytes(4)]) + data[place + 4 :]


def change_number(data, rng):
    return replace_one(NUMBER, data, rng, lambda _: rng.choice(NUMBERS).encode())


def change_many_numbers(data, rng):
    number, share = rng.choice(NUMBERS).encode(), rng.choice([0.3, 1])
    return NUMBER.sub(lambda match: number if rng.random() < share else match[0], data)


def add_mark(data, rng):
    return replace_one(TOKEN, data, rng, lambda token: rng.choice([token, b""]) + rng.choice(MARKS).encode())


def swap_token(data, rng):
    return replace_one(TOKEN, data, rng, lambda _: rng.choice([b"", *TOKEN.findall(data)]))


def replace_everywhere(data, rng):
    token = rng.choice(TOKEN.findall(data) or [b" "])
    return data.replace(token, rng.choice([b"", rng.choice(MARKS).encode()]))


def cut(data, rng):
    start, end = sorted(rng.randint(0, len(data)) for _ in range(2))
    return rng.choice([data[:start], data[end:], data[:start] + data[end:]])


def move_lines(data, rng):
    lines = data.splitlines(True)
    start, end = sorted(rng.randint(0, len(lines)) for _ in range(2))
    edits = lines[:start] + lines[start + 1 :], lines[:end] + lines[start:], lines[start:end], lines[::-1]
    return b"".join(rng.choice(edits))


def stretch(data, rng):
    """Repeat a few bytes many times: past any limit on a line, or just within one."""
    place = rng.choice([0, *(match.end() for match in TOKEN.finditer(data))])
    piece = rng.choice([data[place : place + rng.choice([1, 1, 2, 5])] or b" ", rng.choice(MARKS).encode()])
    return data[:place] + piece * (rng.choice([900, LONG]) // len(piece)) + data[place:]


def change_json(data, rng):
    """Change one value, chosen by a walk from the root so that long lists do not draw every change."""
    parent, key = (root := [json.loads(data)]), 0
    while isinstance(node := parent[key], list | dict) and node and (parent is root or rng.random() < 0.85):
        keys = list(node) if isinstance(node, dict) else range(len(node))
        parent, key = node, rng.choice([*keys, *(name for name in ("motifs", "model") if name in keys for _ in keys)])
    if rng.random() < 0.1 and parent is not root:
        del parent[key]
    elif rng.random() < 0.3 and isinstance(node, list):
        parent[key] = rng.choice([node * 2, node * 40, node[:1], [node], [rng.choice(VALUES)] * len(node)])
    else:
        parent[key] = rng.choice(VALUES)
    return json.dumps(root[0]).encode()


CHANGES = [change_byte, overwrite_word, change_number, change_number, change_many_numbers, add_mark, add_mark]
CHANGES += [swap_token, replace_everywhere, cut, move_lines]


def damaged(sample, rng):
    draw = rng.random()
    if draw < 0.04:
        return sample[: rng.choice([0, 1, 4, 16])] + rng.randbytes(rng.randrange(200))
    if draw < 0.08:
        return "".join(rng.choices(MARKS + NUMBERS, k=rng.randrange(30))).encode()
    if draw < 0.1:
        return stretch(sample, rng)
    if draw < 0.9 and sample.startswith(b"{"):
        return change_json(sample, rng)
    for change in rng.choices(CHANGES, k=rng.choice([1, 1, 2, 4])):
        sample = change(sample, rng) if len(sample) < LONG else sample
    return sample
