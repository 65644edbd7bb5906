import pytest

from motifsmith import DataError, UsageError
from motifsmith.api.inputs import Reader
from motifsmith.api.signals import read_signals

ROWS = [("ACGTACGTAA", 1234.5), ("TTGACGTCAA", -0.25), ("GGGCCCATAT", 17.0)]
A, B, C = (text for text, _ in ROWS)


def read(tmp_path, text, sequence=None, signal=None):
    path, reader = tmp_path / "table.txt", Reader()
    path.write_bytes(text.encode())
    sequences, signals = read_signals(reader, path, None, sequence, signal)
    return [(sequences[index], signal) for index, signal in enumerate(signals)], reader.notes


@pytest.mark.parametrize(
    "text",
    [
        f"sequence\tsignal\n{A}\t1234.5\n{B}\t-0.25\n{C}\t17\n",
        f"{A} 1234.5\n{B.lower()}   -0.25\n{C} 1.7E+01",
        f"\ufeff1234.5,{A}\r\n-0.25,{B}\r\n17,{C}\r\n",
        f"Array 7, TGACGT screen;;\n\nprobe;intensity;\n{A};1.234,5;\n;;\n{B};\u22120,25;\n{C};17;\n",
        f'"","seq","y"\n"1","{A}","1,234.5"\n"2","{B}",-0.25\n"3","{C}",17\n',
        f'"seq" "y"\n"1" "{A}" 1234.5\n"2" "{B}" -0.25\n"3" "{C}" 17\n',
        f",0,1\n0,{A},1234.5\n1,{B},-0.25\n2,{C},17\n",
        f"{A} 1234,5\n{B} -0,25\n{C} 17\n",
        f"# from CCTGTGTG\n#data\tlinker\tflag\tscore\n{A}\tCCTGTGTG\t0\t1234.5\n{B}\tCCTGTGTG\t0\t-.25\n"
        f"#data\tlinker\tflag\tscore\n{C}\tCCTGTGTG\t1\t17\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == (ROWS, [])


def test_incomplete_rows_are_skipped_and_counted(tmp_path):
    rows, notes = read(tmp_path, f"s,y\n{A},1234.5\n{A},NA\n,3\n{B},-0.25\n{B}\n{B},inf\n{C},17\n")
    assert rows == ROWS
    assert "4 rows without" in notes[0]


def test_columns_by_name_or_number(tmp_path):
    text = f"first,second,day1,day2\n{A},{B},3,4\n{C},{A},7,5\n"
    assert read(tmp_path, text, "Second", "4")[0] == [(B, 4), (A, 5)]
    with pytest.raises(DataError, match=r"day1, day2.*--signal-column"):
        read(tmp_path, text)
    with pytest.raises(UsageError, match="one of first, second, day1, day2"):
        read(tmp_path, text, signal="day3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{A}\t1,234\n{B}\t17\n", "line 1: the comma in '1,234'"),
        (f"{A}\t1.5\n{B}\t2.5\n{C}\thigh\n", "line 3: cannot read the signal 'high'"),
        (f"{A}\t1.5\n{B}\t2.5\nTotal\t4\n", "line 3: 'Total' is not DNA"),
        (f"s\ty\nblank\t4\n{A}\t1.5\n", "line 2: 'blank' is not DNA"),
        (f"{A},1\n{B},2\n{C},3,5\n", "line 3: 3 cells"),
        (f"{A}\n{B}\n", "no column of numbers"),
        (f">one\n{A}\n", "is FASTA"),
        ("MKVLAAGIE\t1\n", "no column of DNA or RNA"),
        ("chr1\t100\t200\ta\t5\t+\n", "add --genome"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, message):
    with pytest.raises(DataError, match=message):
        read(tmp_path, text)


def test_objects():
    for given in (ROWS, dict(ROWS), zip(*zip(*ROWS, strict=True), strict=True)):
        sequences, signals = read_signals(Reader(), given, None, None, None)
        assert (sequences[1], signals.tolist()) == (B, [1234.5, -0.25, 17])
