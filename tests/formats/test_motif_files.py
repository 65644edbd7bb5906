import gzip
import io

import numpy as np
import pytest

import motifsmith
from motifsmith.api.inputs import Reader
from motifsmith.core.alphabet import PROTEIN

COUNTS = np.array([[6, 1, 1, 0], [0, 8, 0, 0], [1, 0, 7, 0], [0, 2, 2, 4], [3, 0, 0, 5]])
SHARES = COUNTS / 8


def table(values, separator="\t", labels=None, end=""):
    rows = [separator.join(f"{value:g}" for value in row) for row in values]
    labels = [f"{label}{separator}" for label in labels] if labels else [""] * len(rows)
    return "".join(f"{label}{row}{end}\n" for label, row in zip(labels, rows, strict=True))


def xml_columns(template):
    return "".join(template.format(*row) for row in SHARES)


NUMBERS = ["1", "2", "3", "4", "5"]
MEME = "MEME version 4\n\nALPHABET= ACGT\n\nMOTIF m1 Fox\nletter-probability matrix: alength= 4 w= 5 nsites= 8\n"
MEME += table(SHARES, " ")
XML_LETTERS = "".join(f'<letter id="letter_{letter}" symbol="{letter}"/>' for letter in "ACGT")
XML_ARRAY = "".join(f'<value letter_id="letter_{letter}">{{}}</value>' for letter in "ACGT")
XML_POSITIONS = xml_columns('<pos A="{}" C="{}" G="{}" T="{}"/>')

# Each holds the same matrix: text, id, name, number of sites.
FILES = {
    "meme": (MEME, "m1", "Fox", 8),
    "meme, bare": ("MOTIF m1\nletter-probability matrix:\n" + table(SHARES).rstrip(), "m1", "", None),
    "meme, fractional sites": (MEME.replace("nsites= 8", "nsites= 7.5") + "URL http://x\n", "m1", "Fox", 7.5),
    "meme, full": (
        "MEME version 4.9\nALPHABET= ACGT\nMOTIF  1\twidth =   5   sites =  8\n\tMotif 1 Description\n"
        f"log-odds matrix: alength= 4 w= 5\n{table(-COUNTS)}------\n"
        f"letter-probability matrix: alength= 4 w= 5 nsites= 8 E= 1.1e-022\n{table(SHARES)}------\n",
        *("1", "", 8),
    ),
    "meme xml": (
        f'<?xml version="1.0"?><MEME><alphabet>{XML_LETTERS}</alphabet><motifs>'
        '<motif id="motif_1" name="ACGTW" alt="MEME-1" sites="8"><probabilities><alphabet_matrix>'
        + xml_columns(f"<alphabet_array>{XML_ARRAY}</alphabet_array>")
        + "</alphabet_matrix></probabilities></motif></motifs></MEME>",
        *("ACGTW", "MEME-1", 8),
    ),
    "streme xml": (
        f'<STREME><motifs><motif id="1-A" alt="S" train_pos_count="7" test_pos_count="1">{XML_POSITIONS}'
        "</motif></motifs></STREME>",
        *("1-A", "S", 8),
    ),
    "dreme xml": (
        f'<dreme><motifs><motif id="m01" seq="ACG" nsites="8">{XML_POSITIONS}</motif></motifs></dreme>',
        *("ACG", "", 8),
    ),
    "jaspar": (">m1 Fox\n" + table(COUNTS.T, " ", [f"{c} [" for c in "ACGT"], " ]"), "m1", "Fox", 8),
    "jaspar, bare": (table(COUNTS.T, "  "), "motif", "", 8),
    "letters out of order": ("m1\n" + table(COUNTS.T[::-1], " ", ["t |", "g |", "c |", "a |"]), "m1", "", 8),
    "transfac": (
        "VV  a set\nXX\n//\nAC  m1\nXX\nID  Fox\nP0  A C G T\n"
        + table(COUNTS, "  ", [f"0{n}" for n in NUMBERS], "  N")
        + "XX\nCC  a remark\n//\n",
        *("m1", "Fox", 8),
    ),
    "homer": (">ACGTW\tFox(FH)/Liver/Homer\t5.1\t-9\t0\n" + table(SHARES), "Fox(FH)/Liver/Homer", "Fox(FH)", None),
    "cis-bp": (
        "TF\tT1\nTF Name\tNone\nMotif\tm0\nPos\tA\tC\tG\tT\n\nTF\tT2\nTF Name\tFox\nMotif\tm1\nPos\tA\tC\tG\tT\n"
        + table(SHARES, labels=NUMBERS),
        *("m1", "Fox", None),
    ),
    "cluster-buster": (">m1\n# WEIGHT: 3.0\n" + table(COUNTS), "m1", "", 8),
    "uniprobe": (
        "# Motif: m1\tEnrichment Score: 0.4\n1\tm1\t0.4\n\nEnergy matrix for enoLOGOS\n\nPO\t1\t2\t3\t4\t5\n"
        + table(-COUNTS.T, labels=["A:", "C:", "G:", "T:"])
        + "\nProbability matrix\n\n"
        + table(SHARES.T, labels=["A:", "C:", "G:", "T:"]),
        *("m1", "", None),
    ),
    "inclusive": ("#INCLUSive Motif Model\n#\n#ID = m1\n#Score = 3\n#W = 5\n" + table(SHARES), "m1", "", None),
    "R, write.csv": (
        '"","V1","V2","V3","V4","V5"\n' + table(COUNTS.T, ",", [f'"{c}"' for c in "ACGT"]),
        "motif",
        "",
        8,
    ),
    "R, write.table": ('"A" "C" "G" "T"\n' + table(COUNTS, " ", [f'"{n}"' for n in NUMBERS]), "motif", "", 8),
    "R, no names": ('"V1" "V2" "V3" "V4"\n' + table(COUNTS, " ", [f'"{n}"' for n in NUMBERS]), "motif", "", 8),
    "R, printed": ("  [,1] [,2] [,3] [,4] [,5]\n" + table(COUNTS.T, " ", "ACGT"), "motif", "", 8),
    "pandas": (",0,1,2,3,4\n" + table(COUNTS.T, ",", "ACGT"), "motif", "", 8),
    "pandas, no names": (",0,1,2,3\n" + table(COUNTS, ",", "01234"), "motif", "", 8),
    "decimal commas": (">m1;;;\n" + table(SHARES, ";").replace(".", ",") + ";;;\n", "m1", "", None),
    "double spaced": (">m1\n\n" + table(COUNTS, end="\n"), "m1", "", 8),
}


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        path = tmp_path / "motif.txt"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return motifsmith.read_motifs(path, **options)

    return read_text


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(
    "save",
    [str.encode, lambda text: gzip.compress(text.replace("\n", "\r\n").encode("utf-8-sig"))],
    ids=["", "windows"],
)
def test_every_format_gives_the_same_matrix(read, kind, save):
    text, *labels = FILES[kind]
    (motif,) = read(save(text))
    assert [motif.id, motif.name, motif.site_count] == labels
    np.testing.assert_allclose(motif.probabilities, SHARES)


def test_sites_are_counted(read):
    (motif,) = read(">M1\tFox\t1\nggACgt\n>M1\tFox\t2\nAT\n")
    assert (motif.id, motif.name, motif.counts.tolist()) == ("M1", "Fox", [[2, 0, 0, 0], [0, 1, 0, 1]])


def test_an_evalue_below_the_range_of_a_float_survives(read):
    (motif,) = read(MEME.replace("nsites= 8", "nsites= 8 E= 1e-1262"))
    assert motif.log10_evalue == -1262
    assert "E= 1.0e-1262" in motifsmith.convert(motif)


@pytest.mark.parametrize("base", [2, np.e, 10, 2**0.01])
@pytest.mark.parametrize("background", [0.25, 1, np.array([0.3, 0.2, 0.2, 0.3])])
def test_log_odds_are_not_taken_for_counts(read, base, background):
    shares = np.random.default_rng(0).dirichlet(np.ones(4), 9)
    (motif,) = read(">m\n" + table(np.log(shares / background) / np.log(base)))
    np.testing.assert_allclose(motif.probabilities, shares, atol=1e-4)


def test_a_square_matrix_needs_an_option_or_a_neighbour(read):
    square = table(COUNTS[:4])
    with pytest.raises(motifsmith.DataError, match=r"line 1: .*--rows"):
        read(square)
    np.testing.assert_allclose(read(square, rows="positions")[0].counts, COUNTS[:4])
    np.testing.assert_allclose(read(square, rows="letters")[0].counts, COUNTS[:4].T)
    np.testing.assert_allclose(read(f">a\n{square}>b\n{table(COUNTS)}")[0].counts, COUNTS[:4])


def test_changes_are_counted(read):
    reader = Reader()
    motifs = read(f">a\n{table(COUNTS)}0 0 0 0\n>a\n{table(COUNTS)}>a_2\n{table(COUNTS)}>empty\n", reader=reader)
    assert [motif.id for motif in motifs] == ["a", "a_3", "a_2"]
    assert motifs[0].probabilities[-1].tolist() == [0.25] * 4
    assert [note.rpartition(" ")[2] for note in reader.notes] == ["1", "1", "1"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "empty"),
        (">s1\nACGTACGTAC\n>s2\nACGTACGTAA\n", "sequences, not motifs"),
        ("chr1\t10\t20\n", "no motif"),
        ("# order 0\nA 0.3\nC 0.2\nG 0.2\nT 0.3\n", "no motif"),
        ("#INCLUSive Background Model v1.0\n.2 .3 .3 .2\n", "background"),
        (">m\n1 2 3 4\n1 2 x 4\n", "line 3: 'x' is not a number"),
        (">m\n1 2 3 4\nNA NA NA NA\n1 2 3 4\n", "line 3: 'NA'"),
        (">m\n1 2 3 4\nx 2 3 4\n1 2 3 4\n", "line 3"),
        (">m\n1 2 3 4\n1 2 nan 4\n", "not a finite number"),
        (">m\n1 2 3 4\n1 2 3 4\n1 2\n", "line 4: '1 2' has 2 numbers"),
        (">m\n1,200\t3\t4\t5\n1\t2\t3\t4\n", "line 2: the comma in 1,200"),
        (">m\n-7 2 3 4\n1 9 3 4\n", "the value -7"),
        (">m\nA 1 2\nC 1 2\nG 1 2\n", "letters ACG"),
        ("Pos A C G\n" + table(SHARES[:, :3], labels=NUMBERS), "line 2: the first column"),
        ("P0 A C G T\n01 1 2 3 4\n03 1 2 3 4\n", "line 3: position 3"),
        (MEME[: MEME.rindex("0.375")], "line 6: motif m1 has 4 rows"),
        (MEME.replace("0.875 0", "0.875"), "line 9"),
        (MEME.replace("ACGT", "ACGTM"), "line 3: the alphabet"),
        ("<MEME><motifs>", "cut short"),
    ],
)
def test_bad_files_are_refused(read, text, complaint):
    with pytest.raises(motifsmith.DataError, match=f"motif.txt.*{complaint}"):
        read(text)


def test_words_and_alphabets(read):
    word, rna = motifsmith.read_motifs(["cacNtg", "UGUA"])
    assert (word.consensus, rna.alphabet.name) == ("CACNTG", "rna")
    assert motifsmith.read_motifs("TGTA", alphabet="rna")[0].consensus == "UGUA"
    with pytest.raises(motifsmith.DataError, match="cannot read data"):
        motifsmith.read_motifs("data")
    with pytest.raises(motifsmith.DataError, match="is dna"):
        read(MEME, alphabet="protein")
    (protein,) = read(motifsmith.convert("LXXLLW", alphabet="protein"))
    assert (protein.alphabet, protein.consensus) == (PROTEIN, "LXXLLW")


def test_jaspar_is_whole_and_keeps_its_counts():
    motifs = {motif.id: motif for motif in motifsmith.read_motifs("jaspar")}
    arnt = motifs["MA0004.1"]
    assert len(motifs) == 2633
    assert (arnt.name, arnt.family, arnt.taxon) == ("Arnt", "PAS domain factors", "vertebrates")
    np.testing.assert_allclose(arnt.counts[:2], [[4, 16, 0, 0], [19, 0, 1, 0]])
    assert {motif.taxon for motif in motifsmith.read_motifs("jaspar:fungi")} == {"fungi"}
    with pytest.raises(motifsmith.UsageError, match="vertebrates"):
        motifsmith.read_motifs("jaspar:mars")


@pytest.mark.parametrize("format", ["meme", "jaspar", "transfac", "homer", "inclusive"])
def test_what_is_written_is_read_back(read, format):
    square = np.array([[9, 1, 0, 0], [0, 7, 3, 0], [2, 2, 6, 0], [0, 0, 0, 10]])
    awkward = motifsmith.Motif('=a/b::"c"<b>', motifsmith.Matrix.from_counts(square), "Fox", 10)
    motifs = [awkward, *motifsmith.read_motifs("jaspar")[::100]]
    again = read(motifsmith.convert(motifs, to=format))
    assert [motif.id for motif in again] == [motif.id for motif in motifs]
    assert format == "inclusive" or [motif.name for motif in again] == [motif.name for motif in motifs]
    for before, after in zip(motifs, again, strict=True):
        np.testing.assert_allclose(after.probabilities, before.probabilities, atol=4e-3 if format == "homer" else 1e-4)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("meme", "minimal"), ("jaspar", "jaspar"), ("transfac", "transfac"), ("homer", "pfm-four-columns")],
)
def test_biopython_reads_what_is_written(read, ours, theirs):
    parse = pytest.importorskip("Bio.motifs").parse
    parsed = parse(io.StringIO(motifsmith.convert([*read(MEME), "CACGTG"], to=ours)), theirs)
    shares = parsed[0].counts.normalize()
    assert str(parsed[1].consensus) == "CACGTG"
    np.testing.assert_allclose(np.array([shares[letter] for letter in "ACGT"]).T, SHARES, atol=4e-3)


def test_to_and_from_biopython(read):
    bio = pytest.importorskip("Bio.motifs")
    (converted,) = motifsmith.convert(read(MEME), to="biopython")
    assert (converted.matrix_id, converted.name, converted.counts["C"]) == ("m1", "Fox", COUNTS[:, 1].tolist())
    back, made = motifsmith.read_motifs([converted, bio.create(["AC", "AT"])])
    assert (back.id, back.name, back.counts.tolist(), made.consensus) == ("m1", "Fox", COUNTS.tolist(), "AY")


def test_convert_command(run, tmp_path):
    header = "strands: +\n\nBackground letter frequencies\nA 0.3 C 0.2 G 0.2 T 0.3\n\nMOTIF"
    (tmp_path / "in.meme").write_text(MEME.replace("MOTIF", header))
    assert "strands: +\n\nBackground letter frequencies\nA 0.300000 C 0.200000" in run("convert", "in.meme").out
    assert run("convert", "in.meme", "-o", "out.jaspar").status == 0
    assert (tmp_path / "out.jaspar").read_text().split()[:9] == [">m1", "Fox", "A", "[", "6", "0", "1", "0", "3"]
    assert run("convert", "in.meme", "-o", "in.meme").status == 2
    assert run("convert", "WW", "--alphabet", "protein", "--to", "homer").status == 2
