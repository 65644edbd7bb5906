import pytest


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_blocks(monkeypatch):
    """Put block boundaries all over a small file."""
    for module in ("files", "sequences"):
        monkeypatch.setattr(f"motifsmith.formats.{module}.BLOCK_BYTES", 128)
