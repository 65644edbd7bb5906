"""Controls from a genome, promoters, masks, weights and position priors."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from genomes import fasta, random_dna, two_bit, write
from reference import reverse_complement

from motifsmith.analysis import masks
from motifsmith.api.evidence import gather_evidence
from motifsmith.api.inputs import Reader
from motifsmith.core.alphabet import DNA, PROTEIN
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.sequences import Sequences

RNG = np.random.default_rng(2)
# A fifth of each chromosome is rich in GC, and the peaks lie there.
ISLANDS = {
    name: "".join(random_dna(RNG, 1000, 0.35 if block % 5 else 0.65) for block in range(100)) + "N" * 3000
    for name in ("chr1", "chr2")
}
SMALL = {"chr1": random_dna(RNG, 3000)}


def gather(given, **options):
    reader = Reader()
    return gather_evidence(reader, given, options, 0)[0], "; ".join(reader.notes)


def gc(sequences):
    text = "".join(sequences)
    return (text.count("G") + text.count("C")) / len(text)


def spans(sequences):
    origins = sequences.origins
    return list(zip(origins.chromosomes, origins.starts, origins.starts + sequences.lengths, strict=True))


def test_the_default_control_matches_the_peaks_and_stays_clear_of_all_of_them():
    peaks = [("chr1", 5000 * block + 100, 5000 * block + 200 + 90 * (block % 3)) for block in range(20)]
    evidence, notes = gather(peaks, genome=write("genome.fa", fasta(ISLANDS)), top=15)
    ours, control = evidence.sequences, evidence.control
    assert len(control) >= 3 * len(ours)
    assert f"the control is {len(control)} regions" in notes
    assert abs(gc(control) - gc(ours)) < 0.01
    assert Counter(control.lengths) == Counter(np.tile(ours.lengths, len(control) // len(ours)))
    taken = sorted(spans(control) + peaks)
    assert all(one[0] != other[0] or one[2] <= other[1] for one, other in pairwise(taken))
    for (name, start, end), minus, letters in zip(spans(control), control.origins.reverse, control, strict=True):
        assert ISLANDS[name][start:end] == (reverse_complement(letters) if minus else letters)
    assert list(gather(peaks, genome=write("genome.2bit", two_bit(ISLANDS)), top=15)[0].control) == list(control)


def test_other_controls_can_be_asked_for():
    genome, peaks = write("genome.fa", fasta(ISLANDS)), ["chr1:101-200"]
    assert gather(peaks, genome=genome, control="shuffle")[0].control is None
    assert list(gather(peaks, genome=genome, control=["chr2:1-50"])[0].control) == [ISLANDS["chr2"][:50]]
    assert set(gather([random_dna(RNG, 70)], genome=genome, control="genome")[0].control.lengths) == {70}
    assert "genome is not used" in gather([random_dna(RNG, 70)], genome=genome)[1]


def test_a_genome_with_no_room_falls_back_to_shuffles_and_says_so():
    evidence, notes = gather(["chr1:1-1500", "chr1:1501-2990"], genome=write("genome.fa", fasta(SMALL)))
    assert (evidence.control, "shuffled instead" in notes) == (None, True)


# Name, start and end counted from 1, and strand.
GENES = [
    ("A1", 51, 400, "+"),
    ("B2", 601, 900, "+"),
    ("C3", 891, 1300, "+"),
    ("D4", 1501, 1800, "-"),
    ("E5", 1901, 2900, "-"),
]
ANNOTATIONS = {
    "gff3": "1\ts\tgene\t{1}\t{2}\t.\t{3}\t.\tID=gene:id{0};Name={0};Alias=old{0},x\n"
    "1\ts\tmRNA\t{1}\t{2}\t.\t{3}\t.\tID=t{0};Parent=gene:id{0}\n1\ts\texon\t{1}\t{2}\t.\t{3}\t.\tParent=t{0}\n",
    "gtf": 'chr1\ts\tgene\t{1}\t{2}\t.\t{3}\t.\tgene_id "id{0}"; gene_name "{0}";\r\n',
    "gtf of exons": 'chr1\ts\texon\t{1}\t{1}\t.\t{3}\t.\tgene_id "{0}"; transcript_id "t{0}";\n'
    'chr1\ts\texon\t{2}\t{2}\t.\t{3}\t.\tgene_id "{0}"; transcript_id "t{0}";\n',
    "gff3 of coding regions": "chr1\ts\tCDS\t{1}\t{2}\t.\t{3}\t0\tID=id{0};gene={0}\n",
}


def promoters(genes, form="gff3", **options):
    text = "chr1\ts\tchromosome\t1\t3000\t.\t.\t.\tID=chr1\n" + "".join(
        ANNOTATIONS[form].format(*gene) for gene in GENES
    )
    evidence, notes = gather(genes, genome=write("g.fa", fasta(SMALL)), annotation=write("genes.gff", text), **options)
    return dict(zip(evidence.sequences.ids, evidence.sequences, strict=True)), notes


@pytest.mark.parametrize("form", ANNOTATIONS)
def test_promoters_follow_the_strand_and_may_stop_at_the_neighbour(form):
    letters, names = SMALL["chr1"], ["A1", "B2", "C3", "D4", "E5", "nope"]
    found, notes = promoters(names, form, upstream=300)
    minus = [reverse_complement(letters[1800:2100]), reverse_complement(letters[2900:])]
    assert list(found.values()) == [letters[:50], letters[300:600], letters[590:890], *minus]
    assert "1 names not in genes.gff: nope" in notes
    found, notes = promoters(names, form, upstream=300, stop_at_neighbour=True)
    assert (found["B2"], found["D4"]) == (letters[400:600], reverse_complement(letters[1800:1900]))
    assert "no room upstream skipped: C3" in notes


@pytest.mark.parametrize(
    "text",
    [
        "B2\nD4\n",
        "b2, d4",
        "\ufeffidB2\r\n\r\noldD4\r\nB2\r\n",
        '"x"\n"1" "tB2"\n"2" "tD4"\n',
        "score;gene\n0,5;B2\n1,5;D4\n",
    ],
)
def test_gene_lists_as_people_save_them(text):
    expected = [SMALL["chr1"][500:610], reverse_complement(SMALL["chr1"][1790:1900])]
    assert list(promoters(write("list", text), upstream=100, downstream=10)[0].values()) == expected


def test_the_control_of_promoters_is_other_promoters():
    lines = [f"chr1\ts\tgene\t{n * 1000 + 501}\t{n * 1000 + 900}\t.\t+\t.\tID=g{n}\n" for n in range(100)]
    options = {"genome": write("g.fa", fasta(ISLANDS)), "annotation": write("a.gff", "".join(lines)), "upstream": 200}
    control = gather(["g0", "g5", "g6"], **options)[0].control
    assert len(control) >= 3
    assert set(control.origins.starts) <= {n * 1000 + 300 for n in range(100) if n not in (0, 5, 6)}


def test_gene_options_that_cannot_work_are_refused():
    with pytest.raises(DataError, match=r"no name of the gene list \(TP53\) is in genes\.gff"):
        promoters(["TP53"])
    with pytest.raises(UsageError, match="not both"):
        gather("peaks.fa", genes="list", annotation="genes.gff")
    with pytest.raises(UsageError, match="--annotation"):
        gather("list", genes="list")


def test_a_bed_mask_follows_the_strand_and_covers_the_control():
    letters, genome = SMALL["chr1"], write("genome.fa", fasta(SMALL))
    options = {
        "genome": genome,
        "control": ["chr1:111-130"],
        "mask": write("m.bed", "1\t90\t105\n1\t100\t112\n9\t1\t2\n"),
    }
    evidence, notes = gather(["chr1:101-140:-"], **options)
    assert evidence.sequences[0] == reverse_complement(letters[112:140]) + "N" * 12
    assert evidence.control[0] == "NN" + letters[112:130]
    assert "12 letters in m.bed masked" in notes
    assert list(gather({"a": "ACGTACGT", "b": "GGGGCC"}, mask=write("m.bed", "b\t1\t3\n"))[0].sequences) == [
        "ACGTACGT",
        "GNNGCC",
    ]


def test_known_motifs_are_masked_on_both_strands_even_when_short():
    evidence, _ = gather(["CCTGATAACC", "GGGTTATCAG", "CCTGCTAACC"], mask_motifs="TGATAA")
    assert list(evidence.sequences) == ["CCNNNNNNCC", "GGGNNNNNNG", "CCTGCTAACC"]


@pytest.mark.parametrize("unit", ["A", "CA", "CAG", "GATA"])
def test_low_complexity_hides_a_repeat_and_spares_the_rest(unit):
    rng = np.random.default_rng(3)
    texts = [random_dna(rng, 100) + unit * (36 // len(unit)) + random_dna(rng, 100) for _ in range(30)]
    hidden = np.array(
        [[letter == "N" for letter in text] for text in gather(texts, mask="low-complexity")[0].sequences]
    )
    assert hidden[:, 100:136].all()
    assert np.delete(hidden, np.s_[100:136], axis=1).mean() < 0.04


def test_low_complexity_in_proteins_and_across_sequence_ends():
    flags = masks.low_complexity(Sequences.from_strings(["MKVLDEFWHY" + "Q" * 9 + "RSTCNPGAIM"], PROTEIN))
    assert np.flatnonzero(flags).tolist() == list(range(10, 19))
    assert not masks.low_complexity(Sequences.from_strings(["AAAAAAAA"] * 20, DNA)).any()


def test_a_misspelt_or_total_mask_is_an_error():
    with pytest.raises(UsageError, match="lowercase, low-complexity or a BED file"):
        gather(["ACGT"], mask="lowercas")
    with pytest.raises(DataError, match="every letter"):
        gather(["acgtacgt"], mask="lowercase")


THREE = {"a": "ACGTAC", "b": "GGTCA", "c": "TTAGC"}


@pytest.mark.parametrize(
    "weights",
    [
        [2, 0.5, 1],
        {"c": 1, "a": 2, "b": 0.5},
        {"b": 0.25, "c": 0.5, "a": 1, "other": 9},
        "2\n0.5\n1\n",
        "id\tweight\nc\t1\na\t2\nb\t0.5\n",
        '"","id","w"\n"1","a",2\n"2","b",0.5\n"3","c",1\n',
        "My weights,,\nweight,id,length\n2,a,6\n0.5,b,5\n1,c,5\n",
        "a;2\r\nb;0,5\r\nc;1\r\n",
    ],
)
def test_weights_in_any_form_are_scaled_to_at_most_one(weights):
    given = write("weights", weights) if isinstance(weights, str) else weights
    assert gather(THREE, weights=given)[0].weights.tolist() == [1, 0.25, 0.5]


def test_position_priors_as_arrays_psp_or_bedgraph():
    expected = [1, 1, 1, 1, 1, 1, 1, 0.1, 0.2, 0.3, 0.2, 0.1, 0, 1, 1, 1, 1, 1, 1]
    bedgraph = "track type=bedGraph\nb\t0\t1\t0.1\nb\t1\t2\t0.2\nb\t3\t4\t0.2\nb\t2\t3\t0.3\nb\t4\t9\t0.1\n"
    psp = ">b 2 a remark\n0.1 0.3\n0.3 0.1 0\n"
    for given in ({"b": [0.1, 0.2, 0.3, 0.2, 0.1]}, write("b.bedGraph", bedgraph), write("b.psp", psp)):
        evidence, notes = gather(THREE, position_prior=given)
        assert evidence.position_prior == pytest.approx(expected)
        assert "2 sequences with no position prior" in notes


def test_a_bedgraph_prior_is_reversed_with_its_region():
    options = {"genome": write("g.fa", fasta(SMALL)), "position_prior": write("p", "chr1\t0\t12\t1\nchr1\t12\t13\t5\n")}
    assert gather(["chr1:11-15:-"], **options)[0].position_prior.tolist() == [0, 0, 5, 1, 1, 0]


@pytest.mark.parametrize(
    ("option", "given", "message"),
    [
        ("weights", [1, 2], "2 entries for 3 sequences"),
        ("weights", [1, -2, 1], "not -2"),
        ("weights", [0, 0, 0], "not all 0"),
        ("weights", "x 1\ny 2\n", r"\(x, y\) and the input \(a, b, c\)"),
        ("weights", "a,1\nb,\n", "line 2: ''"),
        ("weights", "a 1\nb NA\n", "line 2: 'NA'"),
        ("position_prior", ">b 2\n0.1 0.3 0\n", "b has 3 values for 5 letters"),
        ("position_prior", ">b\n0.1\n", "line 1.*>ID WIDTH"),
        ("position_prior", "b\t0\t3\t-1.5\n", "b 0 3 has no value of 0 or more"),
        ("position_prior", "b\t0\t3\t1\nb\t2\t4\t1\n", "b 2 4 overlaps"),
    ],
)
def test_bad_weights_and_priors_are_named(option, given, message):
    with pytest.raises(DataError, match=message):
        gather(THREE, **{option: write("file", given) if isinstance(given, str) else given})
