"""A small valid file of every form that is read."""

import gzip
import re
from dataclasses import replace

import numpy as np
from genomes import bgzip, fasta, random_dna, two_bit

from motifsmith.core.alphabet import DNA
from motifsmith.core.background import Background
from motifsmith.core.motif import Match, Motif, Summary
from motifsmith.core.result import Result, Source
from motifsmith.core.sequences import Catalogue, Origins
from motifsmith.core.sites import Sites
from motifsmith.formats.backgrounds import format_inclusive_background, format_meme_background
from motifsmith.formats.results import format_results
from motifsmith.models.energy import Energy
from motifsmith.models.gapped import Gapped
from motifsmith.models.markov import Markov
from motifsmith.models.matrix import Matrix
from motifsmith.models.two_blocks import TwoBlocks


def tabbed(*texts):
    """Spaces become tabs, and `~` a space."""
    return [text.replace(" ", "\t").replace("~", " ") for text in texts]


_rng = np.random.default_rng(0)
CHROMOSOMES = {"chr1": random_dna(_rng, 150) + "NNNNacgt" + random_dna(_rng, 42), "chr2": random_dna(_rng, 130)}
GENOME = fasta(CHROMOSOMES)
GENOMES = [GENOME, gzip.compress(GENOME, mtime=0), two_bit(CHROMOSOMES), two_bit(CHROMOSOMES, ">", 1)]
INDEX = "chr1\t200\t6\t60\t61\nchr2\t130\t216\t60\t61\n"
BGZIP, BGZIP_INDEX = bgzip(GENOME, 100)

FASTA = ">chr1 first\nACGTACGGTC\nAAnnTG\n>chr2\nGGATCCATTA\n"
SEQUENCES = [
    FASTA,
    gzip.compress(FASTA.encode(), mtime=0),
    two_bit({"a": "ACGTNNacgt", "b": "GGATC"}),
    ";old\n>p1\nMKVLAAGIEQF*\n>p2\nMSEPLLKWHE\n",
    "@r1 x\nACGTAC\n+\nIIII@I\n@r2\nGGATCC\n+r2\n@IIIII\n",
    "ACGUACGU\nGGAUCCAU\nUUGACCAA\n",
    "1 acgtacgtac ggatccatta\n21 ttgaccaagt aacc\n",
    'id,sequence,count\n"a",ACGTACGT,12\nb,GGATCCAT,3\n',
    "LOCUS       X1  20 bp\nFEATURES\nORIGIN\n        1 acgtacgtac ggatccatta\n//\n",
    "ID   X1; SV 1;\nSQ   Sequence 20 BP;\n     acgtacgtac ggatccatta        20\n//\n",
]
REGIONS = [
    *tabbed(
        "track~name=x\nchr1 10 40 a 5 +\nchr1 60 90 b 7 -\nchr2 5 45 c 1 .\n",
        "chr1 10 40 a 5 . 3.5 4.1 2.2 12\nchr2 5 45 b 9 . 8.5 6.1 3.2 -1\n",
        "#~MACS\nchr start end length abs_summit fold_enrichment\nchr1 11 40 30 20 3.5\nchr2 6 45 40 30 2\n",
        "#PeakID chr start end strand Peak~Score\np1 chr1 11 40 + 3\np2 chr2 6 45 - 4\n",
        "##gff-version~3\nchr1 x site 11 40 2.5 + . ID=a\nchr2 x site 6 45 . - . ID=b\n",
    ),
    "chr1:11-40\nchr1:61-90:-\n2:50\n",
    '"","seqnames","start","end","width"\n"1","chr1",11,40,30\n"2","chr2",6,45,40\n',
    "name;end;start;chrom\na;40;10;chr1\nb;45;5;chr2\n",
]
ANNOTATIONS = tabbed(
    "##gff-version~3\nchr1 x gene 60 90 . + . ID=gene:g1;Name=ABC1;Alias=a%2Cb,c\n"
    "chr1 x mRNA 62 90 . + . ID=t1;Parent=gene:g1\nchr2 x gene 20 50 . - . ID=g2\n",
    'chr1 x exon 60 90 . + . gene_id~"g1";~transcript_id~"t1";~gene_name~"ABC1";\n'
    'chr2 x CDS 20 50 . - 0 gene_id~"g2";\n',
)
GENE_LISTS = ["g1\ng2\nt1\n", "abc1, g2\n", '"gene","fold"\n"1","g1",2.5\n"2","g2",3\n']

_background = Background(DNA, (np.array([[0.3, 0.2, 0.2, 0.3]]), np.full((4, 4), 0.25)))
BACKGROUNDS = [
    "# order 0\nA 0.3\nC 0.2\nG 0.2\nT 0.3\n",
    "".join(format_meme_background(_background)),
    "".join(format_inclusive_background(_background, "x")),
]
WEIGHTS = ["chr1\t1.5\nchr2\t0.5\n", "2\n0,5\n", '"id","weight","n"\n"chr1",1,7\n"chr2",0.25,8\n']
PRIORS = [
    f">chr1 3\n{'0.05 ' * 14}0 0\n>chr2 3\n0.1 0.2 0.1 0.1\n0.1 0.1 0.1 0.1 0 0\n",
    *tabbed("track~type=bedGraph\nchr1 0 8 0.5\nchr1 8 16 2\nchr2 2 6 1\n"),
]
SCORES = ["id\tscore\nchr1\t1.5\nchr2\t-2\nchr3\tNA\n", '"chr1";1,5\n"chr2";3\n']
SHEETS = [
    *tabbed("sample file control max~sites\nA sequences.fa shuffle 2\nB peaks.bed NA -\n"),
    '"","name","sequences","width"\n"1","A","sequences.fa","6-12"\n',
    "# my runs\nsequences.fa\npeaks.bed\n",
]
SIGNALS = [
    *tabbed("id sequence signal\np1 ACGTACGT 1.5\np2 GGATCCAT 1200\np3 TTGACCAA NA\n"),
    '"","seq","rank","intensity"\n"1","ACGTACGT",1,"1,200.5"\n"2","GGATCCAT",2,3.5\n',
    "1,5;ACGUACGU\n-2,25;GGAUCCAU\n",
]

_rows = "0.7 0.1 0.1 0.1\n0 1 0 0\n0.2 0.2 0.5 0.1\n0.1 0.1 0.1 0.7\n0.25 0.25 0.25 0.25\n"
_meme = "MEME version 5\n\nALPHABET= ACGT\n\nstrands: + -\n\nBackground letter frequencies\nA 0.3 C 0.2 G 0.2 T 0.3\n\n"
_values = "".join(f'<value letter_id="{letter}">0.25</value>' for letter in "ACGT")
MOTIFS = [
    f"{_meme}MOTIF m1 one\nletter-probability matrix: alength= 4 w= 5 nsites= 12 E= 1.2e-400\n{_rows}",
    f"{_meme}MOTIF 1 width = 2\nlog-odds matrix: alength= 4 w= 2\n100 0 -100 -100\n-100 -100 0 100\n",
    '<?xml version="1.0"?>\n<STREME><model><strands>both</strands><background A="0.3" C="0.2" G="0.2" T="0.3"/></model>'
    '<motifs><motif id="1" npassing="9" test_pvalue="1e-5"><pos A="0.7" C="0.1" G="0.1" T="0.1"/>'
    '<pos A="0" C="1" G="0" T="0"/></motif></motifs></STREME>',
    "<MEME>" + "".join(f'<letter id="{letter}" symbol="{letter}"/>' for letter in "ACGT") + "<motifs>"
    f'<motif name="a" sites="4" e_value="1e-3"><probabilities><alphabet_matrix><alphabet_array>{_values}'
    "</alphabet_array></alphabet_matrix></probabilities></motif></motifs></MEME>",
    ">MA1.1 One\nA [ 4 19 0 ]\nC [ 16 0 20 ]\nG [ 0 1 0 ]\nT [ 0 0 0 ]\n",
    "4 19 0 1 2\n16 0 20 1 2\n0 1 0 9 8\n0 0 0 9 8\n",
    ">MA1 One 1\nacCACGTGtt\n>MA1 One 2\nCACGTTa\n",
    "AC  M1\nXX\nID  One\nP0 A C G T\n01 1 2 2 0 S\n02 5 0 0 0 A\nXX\n//\n",
    f">ACGTN\t1-ACGTN,BestGuess:One/x\t5.1\t-20.5\t0\n{_rows}",
    f"#INCLUSive Motif Model\n#\n#ID = box\n#Score = 4.5\n#W = 5\n#Consensus = ACGTn\n{_rows}",
    *tabbed("TF~Name One\nMotif M1\nPos A C G T\n1 0.7 0.1 0.1 0.1\n2 0 1 0 0\n\n"),
    "Protein: One\nA: 0.7 0.1\nC: 0.1 0.7\nG: 0.1 0.1\nT: 0.1 0.1\n",
    ">scores\n1 0 -1 -1\n-1 1 0 -1\n-1 -1 1 0\n0 -1 -1 1\n1 -1 0 -1\n",
    '"";"A";"C";"G";"T"\n"1";0,7;0,1;0,1;0,1\n"2";0;1;0;0\n',
    ">peptide\n" + "".join(" ".join(str((row + column) % 7) for column in range(20)) + "\n" for row in range(2)),
    "TGASTCA\nCANNTG\n",
]

ALIGNMENTS = [
    ">cat\nACGT-ACGTAGG\n>dog x\nACGTTACG-AGC\n>bat.1\nACNTTAcgtAGC\n",
    "##maf version=1\na score=1\ns cat.chr1 10 6 + 100 ACG-TAC\ns dog.chr2 4 7 - 50 ACGTTAC\n\n"
    "a\ns cat.chr1 80 4 - 100 GGAT\ns bat.c 0 3 + 9 GG-T\ni bat.c N 0 C 0\n",
]
TREES = ["((cat:0.1,dog:0.2)90:0.05,bat:0.3,'old cow':1e-1);\n", "[&R] ((cat,dog),(bat,cow));"]


def _results():
    columns = np.array(re.findall(r"\S+", _rows), float).reshape(-1, 4)
    sites = Sites(np.array([0, 1]), np.array([2, 4]), np.array([5, 5]), np.array([False, True]), np.array([6.5, 4.0]))
    summary = Summary(True, "plain", False, 1.0, 3.5, 4.2, 0.8, 9.0, 0.1, "none", 0.5, [0.0, 1.0])
    match = Match("MA1", "One", 0.9, -5.0, -2.0, 1, True, columns)
    motif = Motif("1-ACGTN", Matrix(DNA, columns), "One", 2, -3.5, sites, summary, (match, match))
    catalogue = Catalogue(["a", "b"], np.array([20, 30]), Origins(["chr1", "chr2"], np.array([10, 5]), sites.reverse))
    sources = [Source("table", "probes.tsv", "0" * 64)]
    result = Result([motif], catalogue, _background, True, {"seed": 0, "width": [4, 50]}, sources, ["a note"])
    models = [
        TwoBlocks(DNA, columns[:2], columns[2:], np.array([0.5, 0.5]), columns[4]),
        Markov(DNA, (columns[:1], columns[1:]), columns[:2], np.array([[0.0], [0.4]]), (0.7, 0.8)),
        Gapped(DNA, columns, np.tile([0.8, 0.1, 0.1], (4, 3, 1)), ("ACGTA", "AC-TaA")),
    ]
    yield result
    for model in models:
        yield replace(result, motifs=[replace(motif, model=model, matches=())])
    accuracy = {"pearson": 0.9, "spearman": 0.8, "pearson_without_sites": 0.1}
    fit = {"assay": {"nonspecific": [0.5] * 65, "ceiling": None}, "folds": 3, "accuracy": accuracy}
    energy = Energy(DNA, 1 - columns, 1.5, np.array([2.0, 1.0]))
    yield replace(result, motifs=[Motif("1-ACGTN", energy, sites=sites)], parameters=fit)


RESULTS = [format_results(result) for result in _results()]
