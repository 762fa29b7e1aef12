"""Runs kbench's kernels beside their peers, and prints each ratio against its target.

Usage: targets.py BUILD_FOLDER LIBRARY_FOLDER [GROUP]...
THREADS is a list of thread counts. ISA=avx2 holds kbench and every peer to AVX2.
"""

import csv
import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

Row = dict[str, str]
KEY = ("function", "uplo", "trans_a", "matrix", "grid", "m", "n", "k", "threads")
ISA = os.environ.get("ISA", "")
# Each library's own switch. MKL's is known to act only on Intel's processors.
HELD_TO = {
    "": {},
    "avx2": {
        "OPENBLAS_CORETYPE": "Haswell",
        "MKL_ENABLE_INSTRUCTIONS": "AVX2",
        "BLIS_ARCH_TYPE": "haswell",
        "LIBXSMM_TARGET": "hsw",
    },
}
# One rank of hypre needs no daemon and no network.
ONE_RANK = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self"}


@dataclass
class Case:
    """One case's rows, by impl."""

    rows: dict[str, Row] = field(default_factory=dict)

    @property
    def ours(self) -> Row:
        return self.rows["simd"]

    @property
    def best_peer(self) -> Row:
        peers = (row for impl, row in self.rows.items() if impl != "simd")
        return min(peers, key=lambda row: float(row["time_us"]))

    @property
    def ratio(self) -> float:
        return float(self.best_peer["time_us"]) / float(self.ours["time_us"])

    @property
    def label(self) -> str:
        row = self.ours
        size = "x".join(row[name] for name in "mnk" if row[name])
        size = Path(row["matrix"]).stem or (row["grid"] and row["grid"] + "^3") or size
        return " ".join(filter(None, (row["function"], row["uplo"], row["trans_a"], size)))


class Bench:
    """Runs kbench on a fixed number of threads, and keeps count of the targets missed."""

    def __init__(self, build: Path, libraries: Path, threads: str) -> None:
        self.build, self.libraries, self.threads = build, libraries, threads
        self.missed = 0

    def rows(self, arguments: str, libraries: Iterable[str] = ()) -> list[Row]:
        # hypre links the system's BLAS, whose symbols would displace those of a loaded OpenBLAS.
        program = self.build / ("bench/kbench-peers" if "--backend" in arguments else "bin/kbench")
        command = [str(program), "-r", "f64_r", "--threads", self.threads, *arguments.split()]
        command += ["--isa", ISA] if ISA else []
        for library in libraries:
            command += ["--lib", str(self.libraries / f"lib{library}.so")]
        # These two force slower OpenBLAS kernels.
        forced = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
        environment = {name: value for name, value in os.environ.items() if name not in forced}
        environment.update({**ONE_RANK, **HELD_TO[ISA]})
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{' '.join(command)}\n{done.stderr}")
        print(done.stderr, end="", file=sys.stderr)
        return list(csv.DictReader(done.stdout.splitlines()))

    def contest(self, arguments: str, unit: str, libraries: Iterable[str] = ()) -> list[Case]:
        cases: dict[tuple[str, ...], Case] = {}
        for row in self.rows(arguments, libraries):
            cases.setdefault(tuple(row[name] for name in KEY), Case()).rows[row["impl"]] = row
        for case in cases.values():
            peers = "  ".join(f"{impl} {float(row[unit]):.1f}" for impl, row in case.rows.items())
            print(f"  {case.label:24}{case.ratio:5.2f}x  {unit}: {peers}", flush=True)
        return list(cases.values())

    def judge(self, what: str, value: float, target: float) -> None:
        self.missed += value < target
        verdict = "met" if value >= target else "MISSED"
        print(f"{what}, {self.threads} thread(s): {value:.3f} (target {target}) {verdict}\n")

    def judge_worst(self, what: str, cases: list[Case], target: float) -> None:
        self.judge(f"{what}, worst ratio", min(case.ratio for case in cases), target)


BLAS = ("openblas", "mkl_rt", "blis")


def syr2(bench: Bench) -> None:
    sizes = "64:8192:x2,101,511,1001,3001"
    cases = bench.contest(f"-f syr2 --uplo L -n {sizes}", "gbps", BLAS[:2])
    cases += bench.contest("-f syr2 --uplo U -n 101,2048,8191", "gbps", BLAS[:2])
    bench.judge_worst("syr2", cases, 1)
    bench.judge("syr2, geometric mean", geometric_mean(case.ratio for case in cases), 2)


def syr2_large(bench: Bench) -> None:
    """The bandwidth of a shared machine drifts, so it is measured before and after each size."""
    for n in (8192, 12288, 20480):
        rows = bench.rows(f"-f peak_update,syr2,peak_update --level memory --uplo L -n {n} -j 0")
        before, ours, after = (float(row["gbps"]) for row in rows)
        print(f"  syr2 L {n}  gbps: simd {ours:.1f}  update {before:.1f} and {after:.1f}")
        bench.judge(f"syr2 {n}, share of update bandwidth", 2 * ours / (before + after), 0.9)
    cases = bench.contest("-f syr2 --uplo L -n 20480 -j 0 --samples 5", "gbps", BLAS[:1])
    bench.judge_worst("syr2 20480", cases, 1)


def irregular_matrices(work: Path) -> str:
    """Rows of uneven length with scattered columns: in a band, as from a mesh, and anywhere."""
    arguments = ""
    for name, n, reach in (("banded", 30_011, 2000), ("scattered", 400_009, 200_000)):
        path = work / f"{name}.mtx"
        arguments += f" --matrix {path}"
        if path.exists():
            continue
        draw = random.Random(n)
        entries = [
            f"{row + 1} {(row + offset) % n + 1}\n"
            for row in range(n)
            for offset in {0, *draw.sample(range(-reach, reach), int(6 * draw.paretovariate(2)))}
        ]
        banner = f"%%MatrixMarket matrix coordinate pattern general\n{n} {n} {len(entries)}\n"
        path.with_suffix(".part").write_text(banner + "".join(entries))
        path.with_suffix(".part").rename(path)
    return arguments


GRIDS = "--grid 32,45,64,97,128"


def sparse(bench: Bench, function: str) -> list[Case]:
    """Judges the irregular matrices, and returns the grids."""
    contest = f"-f {function} --backend simd,ref,hypre,mkl-sparse"
    cases = bench.contest(contest + irregular_matrices(bench.build / "bench"), "gflops", ["mkl_rt"])
    bench.judge_worst(f"{function}, irregular", cases, 1.3)
    return bench.contest(f"{contest} {GRIDS}", "gflops", ["mkl_rt"])


def spmv(bench: Bench) -> None:
    bench.judge_worst("spmv", sparse(bench, "spmv"), 1.4)


def relax(bench: Bench) -> None:
    """hypre has no threads, so with several of ours it runs straight afterwards, on its one."""
    cases = sparse(bench, "relax")
    hypre = [case.rows["hypre"] for case in cases if "hypre" in case.rows]
    hypre = hypre or bench.rows(f"-f relax --backend hypre --threads 1 {GRIDS}")
    ratios = [
        float(row["time_us"]) / float(case.ours["time_us"]) for row, case in zip(hypre, cases)
    ]
    bench.judge("relax, worst ratio to hypre", min(ratios), 2)


def amg_levels(bench: Bench, points: str, side: str, coarsening: str) -> list[Path]:
    folder = bench.build / "bench" / f"amg-{points}-{side}-{coarsening}"
    if not folder.exists():
        partial = folder.with_suffix(".part")
        partial.mkdir(exist_ok=True)
        command = [str(bench.build / "bench/amg-levels"), points, side, coarsening, str(partial)]
        subprocess.run(command, env={**os.environ, **ONE_RANK}, check=True)
        partial.rename(folder)
    return sorted(folder.glob("*.mtx"))


def amg(bench: Bench) -> None:
    """A V-cycle's two sweeps, residual and interpolation on each level. hypre has one thread."""
    for hierarchy in (("27", "64", "hmis"), ("7", "64", "hmis"), ("7", "80", "pmis")):
        levels = amg_levels(bench, *hierarchy)
        cycle_us = {"simd": 0.0, "hypre": 0.0}
        for function, letters, calls in (("relax", "A", 2), ("spmv", "AP", 1)):
            matrices = " ".join(f"--matrix {path}" for path in levels if path.name[0] in letters)
            arguments = f"-f {function} {matrices} --backend simd,hypre"
            cases = bench.contest(arguments, "gflops") if bench.threads == "1" else []
            rows = [row for case in cases for row in case.rows.values()]
            rows = rows or bench.rows(arguments) + bench.rows(
                f"{arguments} --backend hypre --threads 1"
            )
            for row in rows:
                cycle_us[row["impl"]] += calls * float(row["time_us"])
        name = "AMG cycle, {}-point, {}^3, {}".format(*hierarchy)
        bench.judge(name, cycle_us["hypre"] / cycle_us["simd"], 2)


def smm(bench: Bench) -> None:
    contest = "-f smm --backend simd,xsmm,xsmm-prefetch,xsmm-reduce"
    cases = bench.contest(f"{contest} --size 5,13,23,32", "gflops")
    for m, n, k in ((13, 32, 13), (5, 32, 5), (13, 13, 32), (5, 13, 23)):
        cases += bench.contest(f"{contest} -m {m} -n {n} -k {k}", "gflops")
    bench.judge("smm, geometric mean", geometric_mean(case.ratio for case in cases), 1.5)
    cases += bench.contest(f"{contest} --size 7,17,45 --stack 8000", "gflops")
    bench.judge_worst("smm", cases, 1)


def vectors(bench: Bench) -> None:
    cases = bench.contest("-f axpy,dot,scal,copy -n 1001,32768,500001", "gbps", BLAS)
    cases += bench.contest("-f gemv --transposeA N,T --size 64,255,1024", "gbps", BLAS)
    bench.judge_worst("level 1 and gemv in cache", cases, 1)


def streams(bench: Bench) -> None:
    """The limit is the best peer's rate. set has none in the BLAS, so it has the plain loop."""
    cases = bench.contest("-f axpy,dot,scal,copy -n 40000001", "gbps", BLAS)
    cases += bench.contest("-f set -n 40000001 --backend simd,ref", "gbps")
    cases += bench.contest("-f gemv --transposeA N,T --size 8191", "gbps", BLAS)
    bench.judge_worst("level 1 and gemv from memory", cases, 0.95)


def dense(bench: Bench) -> None:
    cases = bench.contest("-f gemm,potrf --uplo L,U --size 2048 -j 0", "gflops", BLAS[:1])
    bench.judge_worst("gemm and potrf at 2048", cases, 0.9)
    cases = bench.contest("-f gemm,potrf --uplo L --size 101,333,1001", "gflops", BLAS[:1])
    bench.judge_worst("gemm and potrf, odd sizes", cases, 1)


GROUPS: dict[str, Callable[[Bench], None]] = {
    "syr2": syr2,
    "syr2-large": syr2_large,
    "relax": relax,
    "spmv": spmv,
    "amg": amg,
    "smm": smm,
    "vectors": vectors,
    "streams": streams,
    "dense": dense,
}


def main(build: str, libraries: str, *groups: str) -> None:
    if not set(groups) <= set(GROUPS):
        sys.exit(f"KERNELS takes any of: {' '.join(GROUPS)}")
    if ISA not in HELD_TO:
        sys.exit("ISA takes only avx2")
    missed = 0
    for group in groups or GROUPS:
        for threads in os.environ.get("THREADS", "1 2").split():
            bench = Bench(Path(build), Path(libraries), threads)
            GROUPS[group](bench)
            missed += bench.missed
    print(f"{missed} target(s) missed")


if __name__ == "__main__":
    main(*sys.argv[1:])
