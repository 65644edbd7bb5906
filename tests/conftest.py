from collections import namedtuple

import pytest
from hypothesis import settings

from motifsmith.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

Outcome = namedtuple("Outcome", "status out err")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run the command line in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return Outcome(status, out, "".join(line for line in err.splitlines(True) if "compiling" not in line))

    return run_command
