import gzip
from pathlib import Path

import numpy as np
import pytest
from genomes import bgzip, fasta, random_dna, two_bit, write, write_index
from reference import reverse_complement

from motifsmith.api.inputs import Reader
from motifsmith.core.errors import DataError, UsageError
from motifsmith.formats.genome import IndexedGenome, StreamedGenome, open_genome

RNG = np.random.default_rng(1)
GENOME = {name: random_dna(RNG, length) for name, length in (("chr1", 3001), ("chr2", 2400), ("chrM", 502))}
# Chromosome, start, end, strand, summit and strength, counted from 0.
PEAKS = [
    ("chr2", 1000, 1300, "+", 1100, 5.5),
    ("chr1", 200, 420, "-", 350, 30.25),
    ("chr1", 2000, 2151, "+", 2040, 2.5),
    ("chr2", 100, 250, "-", 170, 11.5),
]


def table(template, head=""):
    lines = []
    for row, (c, s, e, strand, summit, strength) in enumerate(PEAKS):
        fields = {"c": c, "n": c[3:], "s": s, "e": e, "strand": strand, "v": strength, "row": row, "row1": row + 1}
        fields |= {"s1": s + 1, "w": e - s, "offset": summit - s, "summit1": summit + 1, "minus": int(strand == "-")}
        lines.append(template.format(**fields, sign=f"{strand}1".lstrip("+"), comma=str(strength).replace(".", ",")))
    return head + "\n".join(lines) + "\n"


def tabs(template, head=""):
    return table(template.replace(" ", "\t"), head.replace(" ", "\t"))


def read(content, genome=GENOME, **options):
    reader = Reader(genome=write("genome.fa", fasta(genome)), **options)
    return reader.sequences(write("peaks", content), "sequences", None), "; ".join(reader.notes)


def cut(chromosome, start, end, strand="+"):
    letters = GENOME[chromosome][start:end]
    return reverse_complement(letters) if strand == "-" else letters


NARROW = "{c} {s} {e} p{row} 0 {strand} {v} 3.5 -1 {offset}"
MACS = "chr\tstart\tend\tlength\tabs_summit\tpileup\t-log10(pvalue)\tfold_enrichment\t-log10(qvalue)\tname\n"
HOMER = "# HOMER Peaks\n# total peaks = 4\n#PeakID\tchr\tstart\tend\tstrand\tNormalized Tag Count\tfocus ratio\n"
# Each form, and what it holds beyond the extents.
FORMS = {
    "bed3": (tabs("{c} {s} {e}"), ""),
    "bed6": (tabs("{c} {s} {e} p{row} {v} {strand}"), "strand strength"),
    "bed9": (tabs("{c} {s} {e} . {v} {strand} {s} {e} 0"), "strand strength"),
    "bed10": (tabs("{c} {s} {e} . {v} {strand} {s} {e} 0 1"), "strand strength"),
    "bed12": (tabs("{c} {s} {e} p {v} {strand} {s} {e} 255,0,0 1 {w}, 0,"), "strand strength"),
    "dots and extra columns": (tabs("{c} {s} {e} . . . x y z 7 8"), ""),
    "bedGraph": (tabs("{c} {s} {e} {v}"), "strength"),
    "narrowPeak": (tabs(NARROW), "strand strength summit"),
    "narrowPeak with spaces": (table(NARROW.replace(" ", "  ")), "strand strength summit"),
    "narrowPeak with more": (tabs(NARROW + " 1.5 2"), "strand strength summit"),
    "broadPeak": (tabs("{c} {s} {e} p 0 . {v} 3.5 2"), "strength"),
    "track lines": ('browser position chr1:1-50\ntrack name="a 1 2"\n# 1 2 3\n\n' + tabs("{c} {s} {e}") + "# end", ""),
    "tabs and spaces": (tabs("{c} {s} {e}").replace("\t", " ", 2), ""),
    "windows": ("\ufeff" + tabs(NARROW).replace("\n", "\r\n"), "strand strength summit"),
    "gzip": (gzip.compress(tabs(NARROW).encode()), "strand strength summit"),
    "macs2": ("# d = 200\n\n" + MACS + tabs("{c} {s1} {e} {w} {summit1} 9 3 {v} 2 p{row}"), "strength summit"),
    "homer": (HOMER + tabs("{c}-{row} {c} {s1} {e} {strand} {v} 0.8"), "strand strength"),
    "homer without titles": (tabs("p{row} {n} {s1} {e} {strand}"), "strand"),
    "homer with 0 and 1": (tabs("p{row} {c} {s1} {e} {minus}"), "strand"),
    "gff3": (
        "##gff-version 3\n" + tabs("{c} src peak {s1} {e} {v} {strand} . ID=p{row}") + "##FASTA\n>a\nACGT\n",
        "strand strength",
    ),
    "loci": (table("{c}:{s1}-{e}"), ""),
    "loci from a browser": (table("{c}:{s1:,}-{e:,}"), ""),
    "loci with strands": (table("{n}:{s1}..{e}:{strand}"), "strand"),
    "bed named by loci": (tabs("{c} {s} {e} {c}:{s}-{e}"), ""),
    "titles": (tabs("{c} {s} {e}", "chrom start end\n"), ""),
    "titles in another order": (tabs("{strand} {e} {s} {c}", "Strand End Start Chromosome\n"), "strand"),
    "table browser": (
        tabs("585 " + NARROW, "#bin chrom chromStart chromEnd name score strand signalValue pValue qValue peak\n"),
        "strand strength summit",
    ),
    "biomart": (
        table("{n},{s1},{e},{sign}", "Chromosome/scaffold name,Gene start (bp),Gene end (bp),Strand\n"),
        "strand",
    ),
    "R write.table": (table('"{row1}" "{c}" {s} {e}', '"V1" "V2" "V3"\n'), ""),
    "R write.table with titles": (table('"p{row}" "{c}" {s} {e}', '"chr" "start" "end"\n'), ""),
    "R row numbers": (tabs("{row1} {n} {s} {e}"), ""),
    "R powers of ten": (tabs("{c} {s} {e}").replace("\t1000\t", "\t1e+03\t"), ""),
    "R write.csv of GRanges": (
        table('"{row1}","{c}",{s1},{e},{w},"{strand}"', '"","seqnames","start","end","width","strand"\n'),
        "strand",
    ),
    "pandas": (table("{row},{c},{s}.0,{e}.0", ",0,1,2\n"), ""),
    "spreadsheet": (
        table("{c};{s};{e};p;{comma};{strand};;", "Peaks of 2024;;;;;;;\n;;;;;;;\n") + ";;;;;;;\n",
        "strand strength",
    ),
    "thousands with points": (tabs("{c} {s} {e:,}").replace(",", "."), ""),
    "a stray q-value": (tabs(NARROW).replace("-1", "n/a", 1), "strand strength summit"),
    "thousands": (table('{c},"{s:,}","{e:,}"'), ""),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_letters(form):
    content, holds = FORMS[form]
    strands = [peak[3] if "strand" in holds else "+" for peak in PEAKS]
    whole = [cut(*peak[:3], strand) for peak, strand in zip(PEAKS, strands, strict=True)]
    centres = [peak[4] if "summit" in holds else (peak[1] + peak[2]) // 2 for peak in PEAKS]
    about = [cut(peak[0], at - 50, at + 50, strand) for peak, at, strand in zip(PEAKS, centres, strands, strict=True)]
    assert list(read(content, size="given")[0]) == whole
    assert list(read(content, size=100)[0]) == about
    assert list(read(content)[0]) == (about if "summit" in holds else whole)
    assert list(read(content, size="given", top=2)[0]) == (whole[1::2] if "strength" in holds else whole[:2])


def test_a_missing_summit_is_the_midpoint_and_a_point_is_widened():
    assert list(read("chr1\t200\t400\t.\t0\t.\t3.5\t-1\t-1\t-1\n")[0]) == [cut("chr1", 250, 350)]
    assert list(read("chr1\t300\t301\tsummit\t9.5\n")[0]) == list(read("chr1:301\n")[0]) == [cut("chr1", 250, 350)]


def test_one_region_under_many_comments_needs_no_last_newline():
    assert list(read("# a comment\n" * 9000 + "chr1\t5\t50")[0]) == [cut("chr1", 5, 50)]


def test_regions_in_memory_are_read_like_a_file():
    expected = list(read(FORMS["bed3"][0])[0])
    rows = [peak[:3] for peak in PEAKS]
    frame = pytest.importorskip("pandas").DataFrame(rows, columns=["Chromosome", "Start", "End"])
    for given in (rows, frame, FORMS["loci"][0].split()):
        assert list(Reader(genome="genome.fa").sequences(given, "sequences", None)) == expected


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("1 2 MT", "chr1 chr2 chrM"),
        ("chr1 chr2 chrM", "1 2 MT"),
        ("chr1 chr2 chrM", "I II Mito"),
        ("Chr01 X GL000195.1", "chr1 chrX chrUn_GL000195v1"),
    ],
)
def test_chromosome_names_are_matched_and_reported_as_the_genome_has_them(theirs, ours):
    genome = dict(zip(ours.split(), GENOME.values(), strict=True))
    sequences, notes = read("".join(f"{name}\t10\t50\n" for name in theirs.split()), genome)
    assert list(sequences) == [letters[10:50] for letters in GENOME.values()]
    assert (sequences.origins.chromosomes, "3 chromosome names matched" in notes) == (ours.split(), True)


def test_names_that_match_twice_or_never_are_shown_from_both_files():
    with pytest.raises(DataError, match=r"M in peaks could be chrM or MT in genome\.fa"):
        read("M\t10\t50\n", GENOME | {"MT": "ACGT" * 30})
    with pytest.raises(DataError, match=r"peaks \(NC_000001\.11\) and genome\.fa \(chr1, chr2, chrM\)"):
        read("NC_000001.11\t10\t50\n")


def test_a_few_misfits_are_clipped_or_skipped_and_counted():
    good = "chr1\t500\t501\n" * 10
    sequences, notes = read(good + "chr1\t10\t11\nchrM\t490\t491\nchr9\t10\t11\nchrM\t900\t901\n")
    assert list(sequences)[10:] == [cut("chr1", 0, 60), cut("chrM", 440, 502)]
    for count in (
        "1 regions skipped, on contigs not in the genome (chr9)",
        "1 regions skipped, past",
        "2 windows clip",
    ):
        assert count in notes


@pytest.mark.parametrize("misfit", ["chr1\t5000\t5100\n", "chr7\t50\t150\n"])
def test_many_misfits_suggest_the_wrong_assembly(misfit):
    with pytest.raises(DataError, match=r"5 of 10 regions.*wrong assembly"):
        read("chr1\t50\t150\n" * 5 + misfit * 5)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("chr1\t1O0\t200", "'1O0' is not an exact position"),
        ("chr1\t1.23E+03\t1300", "'1.23E\\+03' is not an exact position"),
        ("chr1\t300\t200", "the start, 300, is after the end"),
        ("chr1\t300", "lacks a start or an end"),
    ],
)
@pytest.mark.parametrize("before", [0, 2])
def test_a_bad_line_is_named(line, message, before):
    with pytest.raises(DataError, match=f"peaks line {before + 1}: .*{message}"):
        read("chr1\t50\t150\n" * before + line + "\nchr1\t50\t150\n" * 3)


@pytest.mark.parametrize("options", [{"size": "wide"}, {"size": 0}, {"top": 0}])
def test_impossible_options_are_refused(options):
    with pytest.raises(UsageError):
        read(FORMS["bed3"][0], **options)


MIXED = {
    "a": "NNNN" + GENOME["chr1"][:901].lower() + "nnNN" + GENOME["chr2"],
    "none": "",
    "b": "ACG",
    "c": GENOME["chrM"],
}


def store(form):
    ending = "\r\n" if "crlf" in form else "\n"
    content = fasta(MIXED, 10**6 if form == "unwrapped" else 60, ending)
    if "indexed" in form:
        write_index("genome", MIXED, 50 if "stale" in form else 60, ending)
    if "bgzip" in form:
        content, index = bgzip(content)
        if "indexed" in form:
            write("genome.gzi", index)
    others = {"gzip": gzip.compress(content), "2bit": two_bit(MIXED), "long big-endian 2bit": two_bit(MIXED, ">", 1)}
    return write("genome", others.get(form, content))


@pytest.mark.parametrize(
    "form",
    [
        *("plain", "unwrapped", "crlf", "gzip", "bgzip", "2bit", "long big-endian 2bit"),
        *("indexed", "indexed crlf", "indexed bgzip", "stale indexed"),
    ],
)
def test_every_genome_form_gives_the_same_letters_and_gains_no_file(form, small_blocks):
    path, before = store(form), sorted(Path().iterdir())
    genome, rng = open_genome(path), np.random.default_rng(0)
    assert isinstance(genome, IndexedGenome) == form.startswith("indexed")
    assert dict(zip(genome.chromosomes, genome.lengths, strict=True)) == {name: len(MIXED[name]) for name in MIXED}
    for index, letters in enumerate(MIXED.values()):
        for start, end in [(0, len(letters)), *np.sort(rng.integers(len(letters) + 1, size=(20, 2))).tolist()]:
            assert genome.read(index, start, end).decode() == letters[start:end]
    assert sorted(Path().iterdir()) == before


def test_the_2bit_and_bgzip_files_of_these_tests_are_what_biopython_reads():
    records = pytest.importorskip("Bio.SeqIO").parse(store("2bit"), "twobit")
    assert {record.id: str(record.seq) for record in records} == MIXED
    assert pytest.importorskip("Bio.bgzf").BgzfReader(store("bgzip"), "rb").read(10**5) == fasta(MIXED)


def test_a_streamed_genome_holds_only_a_block_or_two(small_blocks):
    genome = StreamedGenome(store("gzip"))
    assert genome.read(3, 400, 410).decode() == MIXED["c"][400:410]
    assert len(genome._held) < 400


@pytest.mark.parametrize(
    ("content", "message"), [(two_bit(GENOME)[:-300], "truncated"), (b"chr1\t3001\n", "not a genome")]
)
def test_a_bad_genome_is_named(content, message):
    with pytest.raises(DataError, match=f"genome is {message}"):
        Reader(genome=write("genome", content)).sequences(["chr2:2300-2400"], "sequences", None)
