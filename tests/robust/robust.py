"""robust.py BIN SCARCE.so TRIALS [WORD]...: each fixture cut short, and short of memory.

It is cut at TRIALS seeded places, and about as many allocations fail. With 0, all are tried.
"""

import os
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOLS = ["loopfilt", "csvnorm", "svgtrace", "flopsum"]
FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"


def run(command, data, **settings):
    environment = {**os.environ, **settings} if settings else None
    return subprocess.run(
        command, input=data, capture_output=True, check=False, timeout=60, env=environment
    )


def readers(bin_dir, words):
    """Each fixture, with the command of the first tool that knows it."""
    for path in sorted(p for p in FIXTURES.rglob("*") if p.is_file()):
        if words and not any(word in str(path.relative_to(FIXTURES)) for word in words):
            continue
        for tool in TOOLS:
            command = [str(bin_dir / tool), "--format", "csv"]
            known = run([*command, "--detect", str(path)], b"").stdout
            if known and run(command, path.read_bytes()).returncode == 0:
                yield path, command
                break


def in_last_cell(path, data, cut):
    """A cut there looks like a file with no final line end."""
    rest = data[cut:].partition(b"\n")[0].rstrip(b" ,;\r")
    if path.suffix == ".txt":  # aligned columns, of which the last may be a C++ name
        return not re.search(rb"\t|  ", rest)
    return not re.search(rb"[,;\t]|  ", re.sub(rb'^"[^"]*"$', b"", rest))


def cut_fault(path, command, trials):
    data = path.read_bytes()
    whole = set(run(command, data).stdout.splitlines()[1:])
    for cut in random.Random(path.name).sample(
        range(len(data)), min(trials or len(data), len(data))
    ):
        done = run(command, data[:cut])
        if done.returncode not in (0, 2) or (done.returncode and b"stdin" not in done.stderr):
            return f"cut at {cut}: status {done.returncode}, {done.stderr[-300:]!r}"
        # Whole records may come through. A part of one may not pass for a whole one.
        wrong = set(done.stdout.splitlines()[1:]) - whole
        if done.returncode or not wrong or done.stderr or in_last_cell(path, data, cut):
            continue
        wrong -= set(run(command, data[: data.rfind(b"\n", 0, cut) + 1]).stdout.splitlines())
        if wrong:
            return f"cut at {cut}, after {data[:cut][-40:]!r}, gave {min(wrong)!r}"
    return None


def memory_fault(path, command, scarce, trials):
    data = path.read_bytes()
    command = command[:1]
    expected = run(command, data).stdout
    left = 0
    while True:
        done = run(command, data, LD_PRELOAD=scarce, ALLOCATIONS_LEFT=str(left))
        if done.returncode == 0 and done.stdout == expected:
            return None
        if done.returncode != 2 or b"memory" not in done.stderr.lower():
            return f"with {left} allocations: status {done.returncode}, {done.stderr[-300:]!r}"
        left += 1 + (3 * left // trials if trials else 0)


def main(bin_dir, scarce, trials, words):
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        checks = []
        for path, command in readers(bin_dir, words):
            checks.append((path, pool.submit(cut_fault, path, command, trials)))
            checks.append((path, pool.submit(memory_fault, path, command, scarce, trials)))
    faults = [(path, check.result()) for path, check in checks if check.result()]
    for path, fault in faults:
        print(f"FAIL {path.relative_to(FIXTURES)}: {fault}")
    print(f"robust: {len(checks) - len(faults)} passed, {len(faults)} failed")
    return 1 if faults or not checks else 0


if __name__ == "__main__":
    tools, library = (Path(argument).resolve() for argument in sys.argv[1:3])
    sys.exit(main(tools, str(library), int(sys.argv[3]), sys.argv[4:]))
