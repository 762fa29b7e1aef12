"""Seeded generators of the large inputs that `make bench` times."""

import datetime
import random
from collections.abc import Callable, Iterator
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[3] / "fixtures"
KERNELS = ["gemm", "trsm", "syrk", "potrf", "copy", "get", "set", "axpy"]
ROUTINES = ["axpy", "dot", "scal", "copy", "nrm2", "asum", "syr", "syr2", "symv", "trmv"]


def loops() -> Iterator[str]:
    """1.5 M rows of pasted MAQAO text: the sample's loops, drawn at random, under new ids."""
    lines = (FIXTURES / "maqao_amg_loops.txt").read_text().splitlines()
    header, *rows = [line for line in lines if "\t" in line]
    tails = [row.partition("\t")[2] for row in rows]
    draw = random.Random(1)
    yield header + "\n"
    for loop_id in range(1_500_000):
        yield f"{loop_id}\t{draw.choice(tails)}\n"


def many_hot_loops() -> Iterator[str]:
    """The same, in 1,400 functions, and with 14% of the loops above 1% of the time."""
    draw = random.Random(7)
    rows = loops()
    yield next(rows)
    for row in rows:
        cells = row.split("\t")
        cells[2] = f"hypre_Solve{draw.randrange(1400)}.omp_outlined"
        cells[4] = f"{draw.uniform(1, 9) if draw.random() < 0.14 else draw.uniform(0, 0.99):.2f}"
        yield "\t".join(cells)


def tidy_counters() -> Iterator[str]:
    """5 M counters of 1,000 shapes."""
    draw = random.Random(8)
    yield "kind,m,n,k,backend,matmuls,stacks,flops\n"
    for _ in range(5_000_000):
        m, n, k = (draw.randrange(4, 14) for _ in range(3))
        count, backend = draw.randrange(1, 10**5), draw.choice(["blas", "smm", "acc"])
        yield f"shape,{m},{n},{k},{backend},{count},{count // 500 + 1},{2 * m * n * k * count}\n"


def hipblas() -> Iterator[str]:
    """1 M hipblas-bench results, each under its own header."""
    lines = (FIXTURES / "hipblas_syr2.txt").read_text().splitlines()
    header = next(line for line in lines if line.startswith("function"))
    draw = random.Random(2)
    for _ in range(1_000_000):
        kind, size = draw.choice([("f32_r", 4), ("f64_r", 8)])
        n = draw.randrange(64, 20481)
        us = round(n * n * size / draw.uniform(0.9e6, 1.3e6) + 4, 1)
        gflops, gbps = 2 * n * (n + 2) / us / 1e3, size * n * (n + 3) / us / 1e3
        yield f"{header}\nsyr2,{f'{kind},' * 5}L,{n},1,1,1,{n},{gflops:g}, {gbps:g}, {us:g},\n"


def tidy_results() -> Iterator[str]:
    """5 M results of 10 routines and 100,000 sizes."""
    draw = random.Random(3)
    yield "source,line,producer,device,function,type,impl,n,uplo,time_us,status\n"
    for line in range(5_000_000):
        n = draw.randrange(1000, 101_000)
        routine, us = draw.choice(ROUTINES), draw.uniform(5, 5000)
        yield f"sweep.log,{line},hipblas-bench,gfx90a,{routine},f64_r,hipblas,{n},L,{us:.1f},ok\n"


def nights(first: int, count: int, repeats: int, cases: int) -> Iterator[str]:
    """A suite's nights, with 2% of noise. One case in 100 gets 30% slower on night 300."""
    draw = random.Random(first)
    yield "date,machine,commit,function,type,n,threads,time_us\n"
    for night in range(first, first + count):
        day = datetime.date(2020, 1, 1) + datetime.timedelta(night)
        for case in [*range(cases)] * repeats:
            n, threads = 64 + case // 40 * 8, 1 << case // 10 % 4
            us = n / threads**0.8 * draw.lognormvariate(0, 0.02)
            us *= 1.3 if night >= 300 and case % 100 == 7 else 1
            yield f"{day}T03:00:00Z,node1,c{night:07},{ROUTINES[case % 10]},f64_r,{n},{threads},{us:.3f}\n"


def tidy_loops() -> Iterator[str]:
    """5 M loops in 10 modules and 100,000 functions."""
    draw = random.Random(4)
    yield "source,run,loop_id,module,function,level,coverage_pct,time_s,speedup_fp_vec\n"
    for loop_id in range(5_000_000):
        function = draw.randrange(100_000)
        yield (
            f"all.html,run_0,{loop_id},lib{function % 10}.so,solve_{function},Innermost,"
            f"{draw.uniform(0, 2e-5):.7f},{draw.uniform(0, 9):.2f},{draw.uniform(1, 4):.2f}\n"
        )


def spans(count: int) -> Iterator[tuple[int, str, int, int]]:
    """Lane, name, start and duration in ns, on 32 lanes."""
    draw = random.Random(5)
    clocks = [0] * 32
    for _ in range(count):
        lane = draw.randrange(32)
        start, duration = clocks[lane] + draw.randrange(20_000), draw.randrange(1000, 90_000)
        clocks[lane] = start + duration
        yield lane, draw.choice(KERNELS), start, duration


def events() -> Iterator[str]:
    yield "lane,name,class,start_ns,end_ns\n"
    for lane, name, start, duration in spans(1_000_000):
        yield f"{lane},{name},{name},{start},{start + duration}\n"


def tidy_events() -> Iterator[str]:
    """5 M events of 8 classes and 100,000 names."""
    draw = random.Random(6)
    yield "lane,name,class,start_ns,dur_s\n"
    for lane, name, start, duration in spans(5_000_000):
        yield f"GPU {lane},{name}_{draw.randrange(12_500)},{name},{start},{duration / 1e9:.9f}\n"


def gpu_events() -> Iterator[str]:
    """5 M events of 400 names on 8 GPUs, whose streams compute, communicate and copy at once."""
    draw = random.Random(9)
    clocks = [0] * 32
    yield "lane,name,class,start_ns,end_ns\n"
    for _ in range(5_000_000):
        gpu, stream = draw.randrange(8), draw.choice([0, 0, 0, 1, 2, 3])
        start = clocks[4 * gpu + stream] + draw.randrange(400_000 if stream else 100_000)
        end = clocks[4 * gpu + stream] = start + draw.randrange(1000, 90_000)
        name, kind = [
            (f"gemm_kernel_{draw.randrange(200)}", "gemm"),
            (f"reduce_kernel_{draw.randrange(198)}", "sum"),
            ("ncclDevKernel_AllReduce", "comm"),
            ("Memcpy HtoD", "set"),
        ][stream]
        yield f"GPU {gpu} stream {stream},{name},{kind},{start},{end}\n"


def chrome() -> Iterator[str]:
    """1 GB of PyTorch's events, as a bare array: DuckDB streams that, and no other form."""
    yield "["
    for i, (lane, name, start, duration) in enumerate(spans(2_600_000)):
        yield (
            f'{"," if i else ""}\n  {{\n    "ph": "X", "cat": "kernel", '
            f'"name": "void {name}_kernel<double, {i % 7}>(double const*, double*, int)", '
            f'"pid": {lane // 8}, "tid": {lane % 8},\n'
            f'    "ts": {1419247332972 + start // 1000}.{start % 1000:03}, '
            f'"dur": {duration / 1000:.3f},\n    "args": {{\n      "External id": {i}, '
            f'"queued": 0, "device": {lane // 8}, "context": 1, "stream": {lane % 8},\n'
            f'      "correlation": {7 * i}, "registers per thread": 64, '
            f'"grid": [{i % 977}, 1, 1], "block": [256, 1, 1]\n    }}\n  }}'
        )
    yield "\n]\n"


def cp2k_log(number: int) -> str:
    """The fixture of a real run, with 100 shapes drawn at random in its DBCSR block."""
    draw = random.Random(number)
    log = (FIXTURES / "cp2k" / "water_2023.out").read_text()
    sizes = [1, 4, 5, 6, 9, 13, 17, 22, 26, 32]
    shapes = draw.sample([(m, n, k) for m in sizes for n in sizes for k in sizes], 100)
    counts = [(draw.randrange(1, 10**7), shape) for shape in shapes]
    rows = sorted((2 * m * n * k * count, m, n, k) for count, (m, n, k) in counts)
    flops, matmuls = sum(row[0] for row in rows), sum(count for count, _ in counts)
    power = (len(str(flops)) - 1) // 3 * 3
    total = f"{flops / 10**power:.6f}E+{power:02}"
    used, unused = "       0.0%    100.0%      0.0%", "       0.0%      0.0%      0.0%"
    block = [f" flops {m:5} x {n:5} x {k:5} {work:20}{used}" for work, m, n, k in rows] + [
        f"{' flops inhomo. stacks':29}{0:20}{unused}",
        f"{' flops total':29}{total:>20}{used}",
        f"{' flops max/rank':29}{total:>20}{used}",
        f"{' matmuls inhomo. stacks':29}{0:20}{unused}",
        f"{' matmuls total':29}{matmuls:20}{used}",
        f"{' number of processed stacks':29}{matmuls // 500:20}{used}",
        f"{' average stack size':50}{0:9.1f} {500:9.1f} {0:9.1f}",
    ]
    start = log.index("\n", log.index(" COUNTER ")) + 1
    return log[:start] + "\n".join(block) + log[log.index("\n marketing flops") :]


FILES: dict[str, Callable[[], Iterator[str]]] = {
    "loops.txt": loops,
    "hot_loops.txt": many_hot_loops,
    "counters.csv": tidy_counters,
    "hipblas.log": hipblas,
    "results.csv": tidy_results,
    "year.csv": lambda: nights(0, 365, 1, 2000),
    "nights.csv": lambda: nights(0, 500, 1, 10_000),
    "repeats.csv": lambda: nights(0, 1, 50, 100_000),
    "old.csv": lambda: nights(299, 1, 25, 100_000),
    "new.csv": lambda: nights(300, 1, 25, 100_000),
    "loops.csv": tidy_loops,
    "spans.csv": tidy_events,
    "events.csv": events,
    "gpus.csv": gpu_events,
    "trace.json": chrome,
}


def generate(name: str, path: Path) -> None:
    if name == "cp2k":
        path.mkdir(exist_ok=True)
        for number in range(2000):
            (path / f"{number}.out").write_text(cp2k_log(number))
    else:
        with path.open("w") as file:
            file.writelines(FILES[name]())
