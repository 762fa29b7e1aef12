"""Times kbench's GPU kernels beside NVIDIA's libraries, and prints each ratio with its target.

The tables, the counters and a picture of the hybrid Cholesky stay in FOLDER. The status is 0
unless a run fails or gives a wrong result.
"""

from __future__ import annotations

import argparse
import csv
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SYR2_SAMPLE = Path(__file__).resolve().parents[3] / "fixtures" / "hipblas_syr2.txt"
# GFLOP/s on an H100, from DBCSR's tuning tables, by the side of the cube. DBCSR tunes on a stack
# of 16,005, for which kbench has the same pools: 10,000 blocks of A and of B, and 1,000 of C.
DBCSR_H100 = {5: 695, 13: 4038, 23: 8936, 32: 12344}


class Sizes(NamedTuple):
    """Options for kbench."""

    timing: str = ""
    syr2: str = ""
    vector: str = f"-n {1 << 28}"
    spmv: str = "--grid 160"
    smm: str = "--stack 16005"
    potrf: str = "-n 16384 --samples 3"


TOY = Sizes(
    "--samples 1 -i 1 -j 0 --threads 1", "-n 8 --lda 8", "-n 9", "--grid 2", "--stack 2", "-n 9"
)


class Pair(NamedTuple):
    """One case's rows from the two back ends."""

    ours: dict[str, str]
    vendor: dict[str, str]


class Ratio(NamedTuple):
    case: str
    unit: str
    ours: float
    against: str
    theirs: float
    target: float | None


class Bench:
    def __init__(self, folder: Path, sizes: Sizes) -> None:
        self.folder = folder
        self.sizes = sizes

    def run(self, name: str, options: str, backends: str = "cuda,cublas") -> list[dict[str, str]]:
        """kbench runs in the folder, so options name its files plainly."""
        table = f"{name}.csv"
        options = f"--backend {backends} {options} {self.sizes.timing} -o {table}"
        subprocess.run(["kbench", *options.split()], cwd=self.folder, check=True)
        with open(self.folder / table, newline="") as file:
            return list(csv.DictReader(file))

    def pairs(self, name: str, options: str) -> list[Pair]:
        rows = self.run(name, options)
        return [Pair(*both) for both in zip(rows[::2], rows[1::2])]


def versus(case: str, pair: Pair, column: str, library: str, target: float | None) -> Ratio:
    unit = "GB/s" if column == "gbps" else "GFLOP/s"
    return Ratio(case, unit, float(pair.ours[column]), library, float(pair.vendor[column]), target)


def syr2(bench: Bench, copy_gbps: float) -> Iterator[Ratio]:
    subprocess.run(["csvnorm", SYR2_SAMPLE, "-o", bench.folder / "sample.csv"], check=True)
    ratios = []
    pairs = bench.pairs("syr2", f"--replay sample.csv {bench.sizes.syr2}")
    with open(bench.folder / "sample.csv", newline="") as file:
        if not bench.sizes.syr2 and len(pairs) < len(list(csv.DictReader(file))):
            sys.exit("some of the sample's cases did not fit, so there is no mean to compare")
    for pair in pairs:
        ratio = versus(f"syr2 {pair.ours['type']} {pair.ours['n']}", pair, "gbps", "cuBLAS", 1)
        ratios.append(ratio)
        yield ratio
        if int(pair.ours["n"]) >= 8192:
            yield ratio._replace(against="copy", theirs=copy_gbps, target=0.9)
    ours = statistics.geometric_mean(ratio.ours for ratio in ratios)
    theirs = statistics.geometric_mean(ratio.theirs for ratio in ratios)
    yield Ratio("syr2 geometric mean", "GB/s", ours, "cuBLAS", theirs, 1.3)


def spmv(bench: Bench) -> Iterator[Ratio]:
    for pair in bench.pairs("spmv", f"-f spmv -r f64_r,f32_r {bench.sizes.spmv}"):
        case = f"spmv {pair.ours['type']} {pair.ours['grid']}^3"
        yield versus(case, pair, "gflops", "cuSPARSE", 1.25)


def smm(bench: Bench) -> Iterator[Ratio]:
    sides = ",".join(map(str, DBCSR_H100))
    options = f"-f smm --size {sides} {bench.sizes.smm} --counters counters.csv"
    for pair in bench.pairs("smm", options):
        side = int(pair.ours["m"])
        ratio = versus(f"smm {side}^3", pair, "gflops", "cuBLAS", 2)
        yield ratio
        yield ratio._replace(against="DBCSR's H100", theirs=DBCSR_H100[side], target=1)


def vectors(bench: Bench, copy_gbps: float) -> Iterator[Ratio]:
    for pair in bench.pairs("vectors", f"-f axpy,dot,scal -r f32_r,f64_r {bench.sizes.vector}"):
        ratio = versus(f"{pair.ours['function']} {pair.ours['type']}", pair, "gbps", "cuBLAS", None)
        yield ratio
        yield ratio._replace(against="copy", theirs=copy_gbps, target=0.95)


def cholesky(bench: Bench) -> str:
    options = f"-f potrf -r f64_r --uplo L {bench.sizes.potrf} --trace trace.csv"
    (row,) = bench.run("potrf", options, "cuda")
    picture = bench.folder / "trace.svg"
    subprocess.run(["svgtrace", bench.folder / "trace.csv", "-o", picture], check=True)
    return f"hybrid potrf f64_r {row['n']}: {float(row['gflops']):.0f} GFLOP/s; see {picture}"


def report(ratios: list[Ratio]) -> None:
    line = "{:22} {:8} {:>9}  {:13} {:>9} {:>6} {:>7}  {}".format
    print(line("case", "unit", "ours", "against", "theirs", "ratio", "target", "").rstrip())
    verdicts = []
    for case, unit, ours, against, theirs, target in ratios:
        verdicts.append("" if target is None else "met" if ours >= target * theirs else "MISSED")
        figures = f"{theirs:.1f}", f"{ours / theirs:.3f}", f"{target:.2f}" if target else ""
        print(line(case, unit, f"{ours:.1f}", against, *figures, verdicts[-1]).rstrip())
    print(f"targets: {verdicts.count('met')} met, {verdicts.count('MISSED')} missed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--toy", action="store_true", help="tiny sizes, to test this script")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(arguments.folder, TOY if arguments.toy else Sizes())
    bench.run("peak", "-f peak", "cuda")
    (copy,) = bench.pairs("copy", "-f peak_copy --level memory")
    copy_gbps = max(float(row["gbps"]) for row in copy)
    ratios = [*syr2(bench, copy_gbps), *spmv(bench), *smm(bench), *vectors(bench, copy_gbps)]
    print(cholesky(bench))
    print(f"{copy.ours['device']}, {copy.vendor['library']}; the targets are set for an H100")
    print(f"copy: {copy_gbps:.0f} GB/s, the better of our kernel and cudaMemcpyAsync")
    report(ratios)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
