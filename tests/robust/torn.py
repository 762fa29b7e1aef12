"""torn.py BIN TRIALS [WORD]...: a foreign line anywhere gives the same figures, or an error.

Each fixture gets a message at TRIALS seeded places (0: at every byte), as standard error puts it
there, and is wrapped as terminals of the usual widths wrap it.
"""

import csv
import io
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from robust import FIXTURES, readers, run

MESSAGES = [
    b"libibverbs: Warning: no userspace device-specific driver found\n",
    b"[node17:40211] 3 more processes have sent help message help-mpi-btl.txt / no-nics\n",
    b"srun: Job step aborted, waiting up to 32 seconds\n",
    b"/opt/amdgpu/share/libdrm/amdgpu.ids: No such file or directory\n",
]
WIDTHS = [80, 100, 120, 132]
NUMBER = re.compile(r"[-+]?[0-9.]+(e[-+]?[0-9]+)?")
# A name that a message runs into is plain to see. These words decide how figures are counted.
WORDS = {"type", "impl", "status", "uplo", "trans_a", "trans_b", "side", "diag"}
NO_FIGURES = {"source", "line", "version", "device"}


def figures(output: bytes) -> Counter[frozenset[tuple[str, str]]]:
    rows: Counter[frozenset[tuple[str, str]]] = Counter()
    for row in csv.DictReader(io.StringIO(output.decode(errors="replace"), newline="")):
        pairs = re.findall(r"([^=;]+)=((?:\\.|[^;])*)", row.pop("extra", None) or "")
        words = WORDS | {"function"} if "producer" in row else set()
        rows[
            frozenset(
                (name, cell)
                for name, cell in [*row.items(), *pairs]
                if cell and name not in NO_FIGURES and (name in words or NUMBER.fullmatch(cell))
            )
        ] += 1
    return rows


def damaged(data: bytes, trials: int, seed: str) -> Iterator[tuple[str, bytes]]:
    chance = random.Random(seed)
    places = range(len(data))
    for at in sorted(chance.sample(places, min(trials, len(data)))) if trials else places:
        message = chance.choice(MESSAGES)
        where = f"{data[:at][-30:]!r} + {message[:12]!r} + {data[at:][:20]!r}"
        yield where, data[:at] + message + data[at:]
    for width in WIDTHS:
        yield f"wrapped at {width}", re.sub(rb"(.{%d})(?=.)" % width, rb"\1\n", data)


def faults(path: Path, command: list[str], trials: int) -> list[str]:
    data = path.read_bytes()
    whole = run(command, data)
    expected = figures(whole.stdout)
    found = []
    for what, text in damaged(data, trials, path.name):
        done = run(command, text)
        # An event that cannot be read is left out, and a warning counts it.
        told = done.returncode == 2 or (command[0].endswith("svgtrace") and b"left" in done.stderr)
        if told or (done.returncode == 0 and done.stdout == whole.stdout):
            continue
        if done.returncode or figures(done.stdout) != expected:
            found.append(f"FAIL {path.relative_to(FIXTURES)}: {what}: status {done.returncode}")
    return found


def main(bin_dir: Path, trials: int, words: list[str]) -> int:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        checks = [pool.submit(faults, path, tool, trials) for path, tool in readers(bin_dir, words)]
    failed = [check.result() for check in checks if check.result()]
    for lines in failed:
        print("\n".join(lines))
    print(f"torn: {len(checks) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed or not checks else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3:]))
