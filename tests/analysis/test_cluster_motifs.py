import numpy as np

import motifsmith
from motifsmith import Matrix, Motif

FACTORS = "jaspar:MA0139,REST,GATA2,FOS::JUN,MAX::MYC,FOXA1,CEBPA,TP53,ELK4,REB1,RAP1,NFYA"


def noisy_copy(motif, number, rng):
    """Twenty sites, with up to one column lost and up to three added on each side, on either strand."""
    core = motif.probabilities[rng.integers(2) : motif.width - rng.integers(2)]
    columns = np.pad(core, (rng.integers(4, size=2), (0, 0)), constant_values=0.25)
    counts = np.array([rng.multinomial(20, column) for column in columns], float)
    return Motif(f"{motif.id}#{number}", Matrix.from_counts(counts[::-1, ::-1] if rng.random() < 0.5 else counts))


def test_noisy_shifted_and_reversed_copies_are_regrouped_and_merged():
    rng = np.random.default_rng(0)
    sources = list({motif.name: motif for motif in motifsmith.read_motifs(FACTORS)}.values())
    runs = [[noisy_copy(motif, run, rng) for motif in sources] for run in range(8)]
    groups = motifsmith.cluster(runs).groups
    found = [sorted(member.motif.id for member in group.members) for group in groups]
    assert sorted(found) == sorted([f"{motif.id}#{run}" for run in range(8)] for motif in sources)
    assert {group.runs for group in groups} == {8}
    merged = motifsmith.compare([group.motif for group in groups], sources, top=1)
    assert merged.similarity.min() > 0.9 and np.median(merged.similarity) > 0.97


def test_members_are_placed_under_the_merged_motif():
    (group,) = motifsmith.cluster(["GGATTACAG", "GATTACAGC", "CTGTAATCCA"]).groups
    assert group.motif.consensus == "GGATTACAG"
    assert [(member.start, member.reverse) for member in group.members] == [(0, False), (1, False), (-1, True)]
    assert (group.left, group.columns) == (1, 11)
    assert len(motifsmith.cluster(["GGATTACAG", "CTGTAATCC"], strand="given").groups) == 2


def test_ranking_and_outputs(run, tmp_path):
    sampled = [("box_1_1_a", "GGATTACA", 3), ("box_2_1_a", "GGATTACA", 5), ("box_3_1_<script>x", "CCCGGGCC", 9)]
    motifs = [Motif(id, Matrix.from_word(word), score=score) for id, word, score in sampled]
    motifsmith.convert(motifs, output=tmp_path / "runs.mtx")

    def ranked(*options):
        assert run("cluster", "runs.mtx", "-o", "out", *options).status == 0
        return [line.split("\t") for line in (tmp_path / "out/clusters.tsv").read_text().splitlines()[1:]]

    assert ranked()[0] == [
        "1-GGATTACA",
        "box_2_1_a",
        "GGATTACA",
        "8",
        "2",
        "2",
        "0.6667",
        "",
        "5",
        "box_2_1_a,box_1_1_a",
    ]
    assert ranked("--rank", "score")[0][0] == "1-CCCGGGCC"
    assert [motif.consensus for motif in motifsmith.read_motifs("out/clusters.meme")] == ["CCCGGGCC", "GGATTACA"]
    page = (tmp_path / "out/clusters.html").read_text()
    assert page.count("<svg") == 4 and "&lt;script&gt;x" in page and "<script>x" not in page
    assert run("cluster", "runs.mtx", "--similarity", 2).status == 2


def test_no_motif_is_no_cluster(run, tmp_path):
    (tmp_path / "none.meme").write_text("MEME version 5\n")
    assert run("cluster", "none.meme", "-o", "out").status == 0
    assert "holds no motif" in (tmp_path / "out/clusters.html").read_text()
