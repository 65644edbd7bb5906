import bz2
import gzip
import lzma
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from genomes import fasta, random_dna, two_bit, write
from xopen import xopen

from motifsmith.api.inputs import Reader
from motifsmith.core.alphabet import DNA, PROTEIN
from motifsmith.core.errors import DataError
from motifsmith.formats import sequences as sequence_format

RNG = np.random.default_rng(0)
RECORDS = {f"r{number}": random_dna(RNG, length) for number, length in enumerate([40, 7, 333, 61, 60, 25] * 3)}
CLEAN = fasta(RECORDS)
PROTEINS = {"a": "MKVLAAGIEQLFPDEWRSTHNYC" * 3, "b": "MSEQPLLIFGDKKAAE" * 3}


def read(content, alphabet=None, **options):
    reader = Reader(**options)
    sequences = reader.sequences(write("input", content), "sequences", alphabet)
    return dict(zip(sequences.ids, sequences, strict=True)), "; ".join(reader.notes)


def rows(template, head="", start=1):
    return head + "".join(template.format(*record, row) for row, record in enumerate(RECORDS.items(), start))


def fastq(width=1000, gap=""):
    def wrap(text):
        return "\n".join(text[start : start + width] for start in range(0, len(text), width))

    return "".join(f"@{name} x\n{wrap(text)}\n+\n{wrap('@' * len(text))}\n{gap}" for name, text in RECORDS.items())


def zstd(data):
    with xopen("packed.zst", "wb", threads=0) as file:
        file.write(data)
    with open("packed.zst", "rb") as file:  # noqa: PTH123
        return file.read()


NAMED_FORMS = {
    "gzip": lambda: gzip.compress(CLEAN),
    "gzip members": lambda: gzip.compress(CLEAN[:99]) + gzip.compress(CLEAN[99:]),
    "bzip2": lambda: bz2.compress(CLEAN),
    "xz": lambda: lzma.compress(CLEAN),
    "zstd": lambda: zstd(CLEAN),
    "crlf": lambda: fasta(RECORDS, ending="\r\n"),
    "cr": lambda: fasta(RECORDS, ending="\r"),
    "byte-order mark": lambda: b"\xef\xbb\xbf" + CLEAN,
    "joined files with marks": lambda: CLEAN.replace(b">", b"\xef\xbb\xbf>"),
    "blank lines": lambda: b"\n \n" + fasta(RECORDS, ending="\n\n"),
    "no last newline": lambda: CLEAN.rstrip(),
    "narrow": lambda: fasta(RECORDS, 1),
    "unwrapped": lambda: fasta(RECORDS, 10**6),
    "lower case": lambda: CLEAN.lower(),
    "comments": lambda: b"; made by hand\n" + CLEAN.replace(b">r3", b"# note\n>r3"),
    "descriptions": lambda: rows("> {0} a>b c\n{1}\n"),
    "quoted by R": lambda: rows('">{0}"\n"{1}"\n'),
    "empty spreadsheet columns": lambda: rows(">{0},,\n{1},,\n"),
    "numbers and spaces": lambda: rows(">{0}\n  1 {1} \t\u00a0\n"),
    "fastq": fastq,
    "fastq with crlf": lambda: fastq().replace("\n", "\r\n").rstrip(),
    "wrapped fastq": lambda: fastq(20, "\n"),
    "two columns": lambda: rows("{0}\t{1}\n"),
    "genbank": lambda: rows("LOCUS       {0}   9 bp\nFEATURES  x\nORIGIN\n   1 {1}\n//\n"),
    "2bit": lambda: two_bit(RECORDS),
}


@pytest.mark.parametrize("form", NAMED_FORMS)
def test_a_saved_form_reads_as_the_clean_file_wherever_the_blocks_end(form, request):
    assert read(NAMED_FORMS[form]())[0] == RECORDS
    request.getfixturevalue("small_blocks")
    if form != "two columns":
        assert read(NAMED_FORMS[form]())[0] == RECORDS


@pytest.mark.parametrize(
    "text",
    [
        rows('"{2}","{0}","{1}"\n', '"","name","sequence"\n'),
        rows('"{2}" "{0}" "{1}"\n', '"name" "seq"\n'),
        rows("{0};{1};0,5\r\n", "ID;Sequence;Score\r\n"),
        rows("{0} {1}\n"),
        rows("{0},{1}\n", "My probes,\n,\nid,sequence\n"),
        rows("{0}\t{1}\t3\t40\n"),
    ],
)
def test_a_table_gives_its_ids_and_sequences(text):
    assert read(text)[0] == RECORDS


@pytest.mark.parametrize(
    "text",
    [
        rows("{1}\n"),
        rows("{1}\r\n\r\n").lower(),
        rows("{1}\n", "sequence\n"),
        rows("{1}\t12\n"),
        rows("{1}\t12\t40\n"),
        rows("{2} {1}\n"),
        rows('"{2}" "{1}"\n', '"x"\n'),
        rows("{2},{1}\n", ",0\n", 0),
    ],
)
def test_bare_sequences_get_numbered_ids(text):
    assert read(text)[0] == {f"seq{number}": letters for number, letters in enumerate(RECORDS.values(), 1)}


def test_bare_lines_longer_than_a_block_stay_whole(small_blocks):
    assert list(read(rows("{1}\n"))[0].values()) == list(RECORDS.values())


@pytest.mark.parametrize("template", ["{0:9} {1}\n", "     {1} {2:9}\n"])
def test_pasted_text_with_position_numbers_is_one_sequence_until_the_numbers_restart(template):
    def pasted(letters):
        lines = [(start, letters[start : start + 30]) for start in range(0, len(letters), 30)]
        groups = [(at + 1, f"{text[:10]} {text[10:20]} {text[20:]}".lower(), at + len(text)) for at, text in lines]
        return "".join(template.format(*group) for group in groups)

    first, second = RECORDS["r2"], RECORDS["r3"]
    assert list(read("ORIGIN\n" + pasted(first) + pasted(second) + "//\n")[0].values()) == [first, second]


def test_unknowns_keep_their_places():
    assert read(">a\nACNNRY-.acgt*\n")[0] == {"a": "ACNNNNNNACGTN"}
    assert read(">a\nMKVLE-EFXIP*\n")[0] == {"a": "MKVLEXEFXIPX"}


def test_lower_case_is_masked_only_on_request():
    assert read(">a\nACgtAC\n", mask_lowercase=True) == ({"a": "ACNNAC"}, "input: 2 lower-case letters masked")


def test_every_record_is_kept_and_told_apart():
    found, notes = read(">a\nAC\n>a\nGG\n>\nTT\n>g\u00e8ne>1\nCA\n>empty\n>a_2\nAA\n")
    assert found == {"a": "AC", "a_3": "GG", "seq3": "TT", "g\u00e8ne>1": "CA", "empty": "", "a_2": "AA"}
    assert notes == "input: 2 missing or repeated ids numbered"
    assert len(read(b">\xe8\nAC\n>\xe9\nGG\n")[0]) == 2


def test_empty_reads_are_kept():
    assert read("@a\n\n+\n\n@b\nACGT\n+\nIIII\n@c\n\n+\n")[0] == {"a": "", "b": "ACGT", "c": ""}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b">a\n>b\n", "no letters"),
        (gzip.compress(CLEAN)[:-20], "truncated"),
        (bz2.compress(CLEAN)[:-20], "truncated"),
        (lzma.compress(CLEAN)[:-20], "truncated"),
        (b"\x28\xb5\x2f\xfd" + CLEAN, "truncated"),
        (gzip.compress(gzip.compress(CLEAN)), "compressed twice"),
        (gzip.compress(b"BAM\1\0\0\0\0"), "BAM"),
        (b"@HD\tVN:1.6\n", "SAM"),
        (b"PK\3\4\x14\0", "spreadsheet"),
        (CLEAN.decode().encode("utf-16"), "UTF-16.*UTF-8"),
        (b"<!DOCTYPE html><title>404</title>", "web page"),
        (b">a\nACGT\nACGT>b\nACGT\n", "line 3: '>'.*new line"),
        (b">a\nACGT\nAC=GT\n", "line 3: '='"),
        (b"@a\nACGT\n+\nIIII\n@b\nACGT\n+\nII", "line 5.*cut short"),
        (b"@a\nACGT\n+\nIIIII\n@b\nACGT\n+\nIIII\n", "line 1.*differ in length"),
        (b"@a\nACGT\n+\nIIII\n@b\nAC!T\n+\nIIII\n", "line 6: '!'"),
        (b"chr1\t10\t200\n", "regions.*--genome"),
        (b"chr\tstart\tend\tstrand\n", "neither a sequence nor a region"),
        (b"id,sequence\n", "no letters"),
        (b"TP53\nBRCA1\n", "line 2.*--genes"),
        (
            b"you should know about our good books\nbut you do not know about our good jobs\n",
            "neither a sequence nor a region",
        ),
    ],
)
def test_a_bad_file_is_named_with_its_fault(content, message):
    with pytest.raises(DataError, match=f"^input.*({message})"):
        read(content)


def test_the_wrong_alphabet_is_an_error_either_way():
    with pytest.raises(DataError, match="looks like protein"):
        read(fasta(PROTEINS), DNA)
    with pytest.raises(DataError, match="looks like DNA"):
        read(CLEAN, PROTEIN)
    assert read(fasta(PROTEINS))[0] == PROTEINS


def test_objects_are_read_like_files():
    from types import SimpleNamespace

    records = [SimpleNamespace(id=name, seq=letters) for name, letters in RECORDS.items()]
    for given in (RECORDS, records):
        sequences = Reader().sequences(given, "sequences", None)
        assert dict(zip(sequences.ids, sequences, strict=True)) == RECORDS
    assert list(Reader(top=2).sequences(sequences, "sequences", None)) == list(RECORDS.values())[:2]


def test_top_takes_the_first_records_but_leaves_a_control_whole(small_blocks):
    assert read(CLEAN, top=8)[0] == dict(list(RECORDS.items())[:8])
    assert len(Reader(top=8).sequences("input", "control", None)) == len(RECORDS)


@pytest.mark.parametrize("content", [CLEAN + CLEAN, rows("{1}\n") * 2, two_bit(RECORDS)], ids=["fasta", "bare", "2bit"])
def test_batches_hold_the_same_records_with_the_same_ids(content, small_blocks):
    batches = list(Reader().batches(write("input", content), "sequences", None, 300))
    assert len(batches) > 2
    assert [pair for batch in batches for pair in zip(batch.ids, batch, strict=True)] == list(read(content)[0].items())


def test_a_file_past_the_limit_is_refused_before_it_is_read_through(monkeypatch, small_blocks):
    monkeypatch.setattr(sequence_format, "MOST_LETTERS", 5000)
    monkeypatch.setattr("motifsmith.api.inputs.BATCH_LETTERS", 500)
    with pytest.raises(DataError, match=r"more than 5,000 letters.*--top"):
        read(CLEAN * 2 + b">damaged\nAC=GT\n" + CLEAN * 20)


def test_reading_takes_little_more_than_a_byte_a_letter():
    write("input", b"".join(b">read%d\n%s\n" % (number, b"ACGTT" * 20) for number in range(150_000)))
    tracemalloc.start()
    sequences = Reader().sequences("input", "sequences", None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (sequences.letter_count, sequences.ids[-1]) == (15_000_000, "read149999")
    assert peak < 2.2 * sequences.letter_count


def test_plain_fasta_on_standard_input_loads_no_other_reader():
    script = (
        "import sys; from motifsmith.api.inputs import Reader as R; print(*R().sequences('-', 's', None), *sys.modules)"
    )
    words = subprocess.run([sys.executable, "-c", script], input=CLEAN, capture_output=True).stdout.decode().split()
    assert words[: len(RECORDS)] == list(RECORDS.values())
    assert not {"xopen", "numba", "motifsmith.formats.regions", "motifsmith.formats.genome"}.intersection(words)
