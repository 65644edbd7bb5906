"""Time what report.html adds to the whole `discover` process, imports and template compilation included.

python benchmarks/report.py examples/simulated_peaks.fa peaks.fa.gz
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import time_command

WITH_REPORT = "from motifsmith.cli.main import run; run()"
# Stand-ins for the modules that draw, so that neither they nor Jinja2 are loaded.
WITHOUT_REPORT = f"""
import sys, types
blank = types.SimpleNamespace(render_page=None, describe_run=None, format_report=lambda result: "")
sys.modules["motifsmith.render.pages"] = sys.modules["motifsmith.render.report"] = blank
{WITH_REPORT}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--motifs", type=int, default=5)
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    for path in options.paths:
        with tempfile.TemporaryDirectory() as folder:
            arguments = ("discover", path, "--motifs", options.motifs, "-o", folder)
            time_command(sys.executable, "-c", WITH_REPORT, *arguments)  # fills the kernel cache
            pairs = [
                [time_command(sys.executable, "-c", program, *arguments) for program in (WITHOUT_REPORT, WITH_REPORT)]
                for _ in range(options.repeats)
            ]
            kilobytes = Path(folder, "report.html").stat().st_size / 1000
        whole = median(full.seconds for _, full in pairs)
        added = median(full.seconds - bare.seconds for bare, full in pairs)
        added_cpu = median(full.cpu_seconds - bare.cpu_seconds for bare, full in pairs)
        print(f"{path.name}: {added:.3f} s of {whole:.2f} s ({added_cpu:.3f} s of CPU), a page of {kilobytes:.0f} kB")


if __name__ == "__main__":
    main()
