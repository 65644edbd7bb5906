"""Small genomes, in each form that motifsmith reads."""

import re
import struct
import zlib
from pathlib import Path

import numpy as np


def random_dna(rng, length, gc=0.5):
    return "".join(rng.choice(list("ACGT"), length, p=np.array([1 - gc, gc, gc, 1 - gc]) / 2))


def fasta(records, width=60, ending="\n"):
    lines = []
    for name, letters in records.items():
        lines += [f">{name}", *(letters[start : start + width] for start in range(0, len(letters), width))]
    return ending.join([*lines, ""]).encode()


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def write_index(path, records, width=60, ending="\n"):
    lines, offset = [], 0
    for name, letters in records.items():
        lines.append(f"{name}\t{len(letters)}\t{offset + len(f'>{name}{ending}')}\t{width}\t{width + len(ending)}\n")
        offset += len(fasta({name: letters}, width, ending))
    Path(f"{path}.fai").write_text("".join(lines))


def bgzip(data, block_size=700):
    """The file and its .gzi index."""
    stored, pairs = b"", []
    for start in range(0, len(data) + block_size, block_size):  # the last block is the empty end marker
        block, packer = data[start : start + block_size], zlib.compressobj(wbits=-15)
        packed = packer.compress(block) + packer.flush()
        pairs += [len(stored), start] if start and block else []
        stored += b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack("<H", len(packed) + 25)
        stored += packed + struct.pack("<II", zlib.crc32(block), len(block))
    return stored, struct.pack(f"<{len(pairs) + 1}Q", len(pairs) // 2, *pairs)


def two_bit(records, order="<", version=0):
    pointer = "Q" if version else "I"
    offset = 16 + sum(1 + len(name) + struct.calcsize(pointer) for name in records)
    index, bodies = b"", b""
    for name, letters in records.items():
        index += struct.pack(f"{order}B{len(name)}s{pointer}", len(name), name.encode(), offset + len(bodies))
        numbers = [len(letters)]
        for pattern in ("[Nn]+", "[a-z]+"):
            runs = list(re.finditer(pattern, letters))
            numbers += [len(runs), *(run.start() for run in runs), *(len(run[0]) for run in runs)]
        digits = letters.upper().translate(str.maketrans("TCAGN", "01230")) + "000"
        bodies += struct.pack(f"{order}{len(numbers) + 1}I", *numbers, 0)
        bodies += bytes(int(digits[start : start + 4], 4) for start in range(0, len(letters), 4))
    return struct.pack(f"{order}4I", 0x1A412743, version, len(records), 0) + index + bodies
