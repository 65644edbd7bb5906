from pathlib import Path

import pytest

from motifsmith.api.samples import list_samples
from motifsmith.core.errors import DataError


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data/genome").mkdir(parents=True)
    for name in ("a.fa", "b.fa", "c.fa", "my peaks.fa"):
        Path("data", name).touch()

    def read_sheet(text, notes=None):
        Path("data/sheet").write_bytes(text.encode())
        samples = list_samples((), "data/sheet", {"evalue": 1.0}, "out", [] if notes is None else notes)
        return [(sample.name, sample.path, sample.options) for sample in samples]

    return read_sheet


@pytest.mark.parametrize(
    "text",
    [
        "name\tsequences\tcontrol\tevalue\nA\ta.fa\tc.fa\t0.01\nB\tb.fa\n",
        "\ufeffsep=;\r\nMy peaks;;;\r\n;;;\r\nSample ID;File;Control file;evalue\r\nA;a.fa;c.fa;0,01\r\nB;b.fa;;\r\n",
        '"name" "path" "control" "evalue"\n"1" "A" "a.fa" "c.fa" 0.01\n"2" "B" "b.fa" NA NA\n',
        ",sample,input,--control,evalue\n0, A, a.fa, c.fa, 1e-2\n1, B, b.fa, -,\n",
        "# peaks of May\n#name\tpeaks\tcontrol\tevalue\nA\ta.fa\tc.fa\t.01\n# X\tx.fa\nB\tb.fa\t\t\t\n",
    ],
)
def test_sheets_as_people_save_them(read, text):
    first = ("A", "data/a.fa", {"control": "data/c.fa", "evalue": 0.01})
    assert read(text) == [first, ("B", "data/b.fa", {"evalue": 1.0})]


def test_a_bare_list_of_paths(read):
    listed = read("# peaks of May\nmy peaks.fa\n/elsewhere/d.bed.gz\n")
    assert [row[:2] for row in listed] == [("my peaks", "data/my peaks.fa"), ("d", "/elsewhere/d.bed.gz")]


def test_cells_take_the_types_of_their_options(read):
    notes = []
    header = "file,Max sites,stop-at-neighbour,width,size,mask,control,alphabet,tissue"
    ((_, _, options),) = read(f"{header}\na.fa,2.0,TRUE,6-12,200.0,lowercase; c.fa,genome,DNA,liver", notes)
    assert options == {
        **{"evalue": 1.0, "max_sites": 2, "stop_at_neighbour": True, "width": "6-12", "size": 200},
        **{"mask": ["lowercase", "data/c.fa"], "control": "genome", "alphabet": "dna"},
    }
    assert notes == ["data/sheet, line 1: columns not used: tissue"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,contrl\na.fa,c.fa", "line 1: is the column 'contrl' meant to be 'control'"),
        ("peaks,input\na.fa,c.fa", "line 1: is the column 'input' meant to be 'control'"),
        ("file,seed,seed\na.fa,1,2", "two columns are headed 'seed'"),
        ("file,motifs\na.fa,few", "line 2: motifs is 'few'; write a whole number"),
        ("name,file\nA,a.fa\nB,", "line 3: no file"),
        ("name,file\nA,a.fa,c.fa", "line 2: 3 cells under 2 headings"),
        ("name,file\nA,a.fa\na,b.fa", "line 2 and data/sheet, line 3 would share the folder"),
        ("a.fa,c.fa", "line 1: several columns"),
        ("name,file\n", "lists no input"),
        (">one\nACGT\n", "holds sequences"),
    ],
)
def test_unclear_sheets_are_refused(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)
