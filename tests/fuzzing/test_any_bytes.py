"""Any bytes give a sound result or a MotifsmithError: no other exception, warning, hang or huge allocation.

For a longer run, set MOTIFSMITH_FUZZ to the number of cases for each reader, and MOTIFSMITH_FUZZ_SEED for new ones.
The file of each distinct fault is kept in the test's folder.
"""

import os
import random
import re
import resource
import signal
import sys
import traceback
import warnings
from contextlib import contextmanager
from dataclasses import is_dataclass
from pathlib import Path

import numpy as np
import pytest
from fuzzing import samples
from fuzzing.mutations import LONG, damaged
from genomes import two_bit, write

import motifsmith
from motifsmith.analysis.footprint.neutral import Neutral
from motifsmith.api.evidence import gather_evidence
from motifsmith.api.footprint import read_loci
from motifsmith.api.inputs import Reader
from motifsmith.api.signals import read_queries, read_signals
from motifsmith.core.alphabet import DNA
from motifsmith.core.text import Text
from motifsmith.formats.newick import format_newick
from motifsmith.formats.sample_sheet import parse_sheet
from motifsmith.formats.values import parse_values

CASES = int(os.environ.get("MOTIFSMITH_FUZZ", 120))
SEED = os.environ.get("MOTIFSMITH_FUZZ_SEED", "0")
MOST_CPU_SECONDS, MOST_BYTES = 3, 2**29
FIXED = {
    "sequences.fa": samples.FASTA,
    "peaks.bed": samples.REGIONS[0],
    "genome.fa": samples.GENOME,
    "indexed.fa": samples.GENOME,
    "packed.fa.gz": samples.BGZIP,
    "packed.fa.gz.fai": samples.INDEX,
    "packed.fa.gz.gzi": samples.BGZIP_INDEX,
    "genes.gff": samples.ANNOTATIONS[0],
    "genes.txt": samples.GENE_LISTS[0],
    "locus.fa": samples.ALIGNMENTS[0],
}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs /proc")


def evidence(given="sequences.fa", **options):
    found, _ = gather_evidence(Reader(), given, {"control": "shuffle", **options}, 0)
    sequences = found.sequences
    assert len(set(sequences.ids)) == len(sequences.ids) == len(sequences)
    assert sequences.codes.max() == sequences.alphabet.size
    assert (sequences.lengths >= 0).all() and sequences.offsets[-1] == len(sequences.codes)
    if found.background:
        assert all(np.allclose(table.sum(axis=1), 1) and table.min() > 0 for table in found.background.transitions)
    return found


def promoters(genes="genes.txt", annotation="genes.gff"):
    return evidence(genes, annotation=annotation, genome="genome.fa", upstream=30, stop_at_neighbour=True)


def motifs(path):
    found = motifsmith.read_motifs(path)
    assert all(np.allclose(motif.probabilities.sum(axis=1), 1, atol=1e-3) for motif in found)
    forms = ["meme", "homer", "jaspar"] if all(motif.alphabet.nucleic for motif in found) else ["meme"]
    return found, [motifsmith.convert(found or path, to=form) for form in forms]


def results(path):
    result = motifsmith.load(path)
    result.save("saved")
    assert not re.search(r'\b(d|x|y|width|height|transform)="[^"]*(nan|inf)', Path("saved/report.html").read_text())
    text, frequencies = Text.from_codes(DNA.encode(samples.CHROMOSOMES["chr1"]), DNA), result.background.frequencies
    hits = [motif.model.find_hits(text, frequencies, 0.0, True) for motif in result.motifs]
    predicted = "assay" in result.parameters and motifsmith.affinity(path, predict="sequences.fa").predictions.values
    return result, hits, predicted, result.motifs and motifs(path), motifsmith.evaluate(path, known=path).to_tsv()


def scores(path):
    with Reader().text(path, "scores") as (_, blocks, file):
        return list(parse_values(blocks, file.name))


def sheet(path):
    with Reader().text(path, "sheet") as (_, blocks, file):
        return parse_sheet(blocks, file.name, ["control", "max_sites", "width"], [])


def signals(path):
    sequences, values = read_signals(Reader(), path, None, None, None)
    assert len(sequences) == len(values)
    return values.var(), read_queries(Reader(), path, DNA, None, None)[0]


def alignment(path):
    loci, _ = read_loci(Reader(), [path], None, None)
    assert loci.reference.origins is None or loci.reference.origins.starts.dtype == np.int64
    return loci


def tree(path):
    _, given = read_loci(Reader(), ["locus.fa"], path, None)
    fitted = given.fitted(0.2 * (1 - np.eye(3)))
    return format_newick(fitted), Neutral(fitted, np.full(4, 0.25), 2.0).transitions()


# For each reader: the file to damage, its valid forms, and what reads and uses it.
READERS = {
    "sequences": ("input", samples.SEQUENCES, evidence),
    "regions": ("input", samples.REGIONS, lambda path: evidence(path, genome="genome.fa", top=2)),
    "masks": ("input", samples.REGIONS, lambda path: evidence("peaks.bed", genome="genome.fa", mask=path, size=150)),
    "sites": ("input", samples.REGIONS, lambda path: motifsmith.evaluate(path, known="peaks.bed").to_tsv()),
    "genomes": ("input", samples.GENOMES, lambda path: evidence("peaks.bed", genome=path)),
    "fai": ("indexed.fa.fai", [samples.INDEX], lambda _: evidence("peaks.bed", genome="indexed.fa")),
    "gzi": ("packed.fa.gz.gzi", [samples.BGZIP_INDEX], lambda _: evidence("peaks.bed", genome="packed.fa.gz")),
    "bgzip": ("packed.fa.gz", [samples.BGZIP], lambda path: evidence("peaks.bed", genome=path)),
    "annotations": ("input", samples.ANNOTATIONS, lambda path: promoters(annotation=path)),
    "genes": ("input", samples.GENE_LISTS, promoters),
    "backgrounds": ("input", samples.BACKGROUNDS, lambda path: evidence(background=path)),
    "weights": ("input", samples.WEIGHTS, lambda path: evidence(weights=path)),
    "priors": ("input", samples.PRIORS, lambda path: evidence(position_prior=path)),
    "scores": ("input", samples.SCORES, scores),
    "sheets": ("input", samples.SHEETS, sheet),
    "motifs": ("input", samples.MOTIFS, motifs),
    "results": ("input", samples.RESULTS, results),
    "signals": ("input", samples.SIGNALS, signals),
    "alignments": ("input", samples.ALIGNMENTS, alignment),
    "trees": ("input", samples.TREES, tree),
}


class Hang(BaseException):
    """Not an Exception, so that no reader can take it for a damaged file."""


@contextmanager
def capped():
    def stop(*_):
        raise Hang

    limits, handler = resource.getrlimit(resource.RLIMIT_AS), signal.signal(signal.SIGVTALRM, stop)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + MOST_BYTES, limits[1]))
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_CPU_SECONDS)
    try:
        with warnings.catch_warnings(action="error"):
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)


def assert_finite(value):
    if is_dataclass(value) or isinstance(value, list | tuple):
        for part in vars(value).values() if is_dataclass(value) else value:
            assert_finite(part)
    elif isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f"):
        assert np.isfinite(value).all()


def fault_of(read, path):
    """Where reading failed, and how; None if it did not."""
    try:
        with capped():
            assert_finite(read(path))
    except motifsmith.MotifsmithError:
        return None
    except (Exception, Hang) as error:
        frames = traceback.extract_tb(error.__traceback__)
        last = [frame for frame in frames if "motifsmith/" in frame.filename and frame.name != "stop"] or frames
        return f"{type(error).__name__} at {Path(last[-1].filename).name}:{last[-1].lineno}", str(error)[:100]
    return None


@pytest.fixture(autouse=True)
def sound_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FIXED.items():
        write(name, content)


def prepared(reader):
    """Every sample must be read. That also loads what is imported or compiled late, before there is a cap."""
    path, valid, read = READERS[reader]
    valid = [sample if isinstance(sample, bytes) else sample.encode() for sample in valid]
    for sample in valid:
        assert_finite(read(write(path, sample)))
    return path, valid, read


@pytest.mark.parametrize("reader", READERS)
def test_any_bytes_give_a_result_or_a_clear_error(reader, tmp_path):
    path, valid, read = prepared(reader)
    faults = {}
    for case in range(CASES):
        data = damaged(valid[case % len(valid)], random.Random(f"{SEED} {reader} {case}"))
        if (fault := fault_of(read, write(path, data))) and fault[0] not in faults:
            faults[fault[0]] = f"{fault[0]}: {fault[1]} ({tmp_path / write(f'case{case}', data)})"
    assert not faults, "\n".join(faults.values())


@pytest.mark.parametrize(
    ("read", "kind"),
    [
        (lambda _: bytearray(2 * MOST_BYTES), "MemoryError"),
        (lambda _: np.log(np.zeros(1)), "RuntimeWarning"),
        (lambda _: [np.array([np.nan])], "AssertionError"),
        (lambda _: [None for _ in iter(int, 1) if False], "Hang"),
    ],
)
def test_each_kind_of_fault_is_noticed(read, kind, monkeypatch):
    monkeypatch.setitem(globals(), "MOST_CPU_SECONDS", 0.05 if kind == "Hang" else MOST_CPU_SECONDS)
    assert fault_of(read, "")[0].startswith(kind)


PAST_FAULTS = {
    "spaces in FASTA": ("sequences", f">a\nAC{' ' * LONG}GT,\n"),
    "spaces in numbered text": ("sequences", f"1 acgt{' ' * 900}!\n"),
    "a number alone in numbered text": ("sequences", " 60\n 61\n"),
    "entries without letters": ("sequences", "LOCUS  x\n" * (LONG // 9)),
    "a long quoted sequence": ("sequences", f'"id","sequence"\n"a","{"ACGT" * LONG}"\n'),
    "a line break in a 2bit name": ("sequences", two_bit({"a\nb": "ACGT"})),
    "a long attribute": ("annotations", samples.ANNOTATIONS[1].rstrip() + "1" * LONG),
    "blank lines in a background": ("backgrounds", samples.BACKGROUNDS[0] + "\n" * LONG),
    "a huge width in PSP": ("priors", f">chr1 {'9' * 5000}\n"),
    "a huge length in an index": ("fai", samples.INDEX.replace("200", "9" * 30)),
    "blank lines in MEME": ("motifs", "\n" * LONG + samples.MOTIFS[0]),
    "comments above a matrix": ("motifs", "#\n" * (LONG // 4) + samples.MOTIFS[4]),
    "digits in a site's title": ("motifs", f">a {'1' * LONG}x\nACGT\n"),
    "a huge log-odds": ("motifs", samples.MOTIFS[1].replace("-100", "-1e308")),
    "a huge signal": ("signals", samples.SIGNALS[0].replace("1200", "1e308")),
    "a huge start in MAF": ("alignments", samples.ALIGNMENTS[1].replace(" 10 ", f" {'9' * 30} ")),
    "an open comment in a tree": ("trees", "(cat,dog[" + "\\" * 200 + ",bat);"),
    "a tree of many species": ("trees", f"(cat,dog,bat,{','.join(f's{n}' for n in range(30_000))});"),
}


@pytest.mark.parametrize("case", PAST_FAULTS)
def test_past_faults_stay_mended(case):
    reader, text = PAST_FAULTS[case]
    path, _, read = prepared(reader)
    assert fault_of(read, write(path, text)) is None


def test_a_table_of_sites_may_have_its_columns_in_any_order():
    write("table.tsv", "start\tend\tsequence\n10\t40\tchr1\n60\t90\tchr1\n")
    assert motifsmith.evaluate("table.tsv", known="peaks.bed").rows[0]["site_sensitivity"] == pytest.approx(2 / 3)
