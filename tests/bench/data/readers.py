"""readers.py FOLDER [WORD]...: times every reader and output format, with no peer.

Each fixture runs as it is, and grown to 2 MB and to 20 MB by repeating its records. Growth is
the second time over the first, so anything far above 10 is more than linear.
"""

import gzip
import re
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from subprocess import DEVNULL, run

from inputs import FIXTURES
from timing import shell

# What to repeat, where a format cannot be repeated whole: from the first match to the last.
RECORDS = {
    ".html": r"^<tr.*<td.*\n",
    ".json": r'^.*"ph": "X".*,\n',
    ".svg": r"^<rect.*inkscape:label.*\n",
    "gprof_flat.txt": r"^ +\d+\.\d\d +\d+\.\d\d .*\n",
    "perf_report.txt": r"^ +\d+\.\d\d%.*\n(?=[^#]*\Z)",
    "advisor_survey.csv": r'^"\d+",.*\n',
    "counters.csv": r"^shape,.*\n",
    "nvprof.csv": r"^\d.*\n",
    "maqao_amg_loops.txt": r"^\d+\t.*\n",
    "hipblas_syr2.txt": r"^(function|syr2),.*\n",
}
OUTPUTS = ["table", "markdown", "html", "jsonl", "csv --sort -{key}"]
EVERY_OUTPUT = {
    "maqao_amg_loops.txt": "coverage_pct",
    "hipblas_syr2.txt": "time_us",
}


def grown(fixture: Path, size: int) -> bytes:
    text = fixture.read_text()
    pattern = RECORDS.get(fixture.name) or RECORDS.get(fixture.suffix)
    found = list(re.finditer(pattern, text, re.MULTILINE)) if pattern else []
    start, end = (found[0].start(), found[0].end()) if found else (0, len(text))
    for match in found[1:]:
        end = match.end() if match.start() == end else end
    return (text[:start] + text[start:end] * (size // (end - start)) + text[end:]).encode()


def median_ms(command: list[str], rounds: int) -> float:
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        done = run(command, stdout=DEVNULL, stderr=DEVNULL, check=False)
        seconds.append(time.perf_counter() - start)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed")
    return 1000 * statistics.median(seconds)


def commands(fixture: Path) -> Iterator[str]:
    for tool in ("loopfilt", "csvnorm", "flopsum", "svgtrace"):
        if shell(f"{tool} --detect {fixture}", FIXTURES):
            yield tool
            if key := EVERY_OUTPUT.get(fixture.name):
                yield from (f"{tool} --format {output.format(key=key)}" for output in OUTPUTS)
            if tool == "svgtrace":
                yield "svgtrace --format csv"
            return


def main(folder: Path, words: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    usual, large, packed = folder / "usual", folder / "large", folder / "large.gz"
    print(f"{'':68}  as is   MB/s at 20 MB: file  pipe  gzip  growth")
    for fixture in sorted(FIXTURES.rglob("*.*")):
        if words and not any(word in str(fixture) for word in words):
            continue
        usual.write_bytes(grown(fixture, 2_000_000))
        large.write_bytes(grown(fixture, 20_000_000))
        packed.write_bytes(gzip.compress(large.read_bytes(), 1))
        for command in commands(fixture):
            as_is = median_ms([*command.split(), str(fixture)], 11)
            small, file, unpacked = (
                median_ms([*command.split(), str(path)], 3) for path in (usual, large, packed)
            )
            pipe = median_ms(["sh", "-c", f"cat {large} | {command}"], 3)
            rates = "".join(f"{20_000 / ms:6.0f}" for ms in (file, pipe, unpacked))
            print(
                f"{fixture.name:24} {command:43} {as_is:4.1f} ms {'':14}{rates}{file / small:8.1f}"
            )
    for path in (usual, large, packed):
        path.unlink(missing_ok=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
