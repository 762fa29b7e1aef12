"""peers.py FOLDER ROUNDS [JOB]...: times flopkit and its peers on large inputs made in FOLDER.

With ROUNDS 0 it only makes the inputs. It fails if the answers disagree, never for being slow.
"""

import math
import sys
from pathlib import Path

from inputs import generate
from jobs import JOBS, Job
from timing import shell, time_in_turn


def prepare(name: str, folder: Path) -> None:
    if (folder / name).exists():
        return
    print(f"making {name}", file=sys.stderr)
    plain, partial = name.removesuffix(".gz"), name + ".partial"
    if plain == name:
        generate(name, folder / partial)
    elif plain.startswith("own_"):
        prepare(plain.removeprefix("own_"), folder)
        shell(f"csvnorm -o own.gz {plain.removeprefix('own_')} && mv own.gz {partial}", folder)
    else:
        prepare(plain, folder)
        each = f"mkdir -p {partial}; for f in {plain}/*; do gzip <$f >{partial}/${{f##*/}}; done"
        shell(each if (folder / plain).is_dir() else f"gzip <{plain} >{partial}", folder)
    (folder / partial).rename(folder / name)


def agree(ours: list[float], theirs: list[float]) -> bool:
    pairs = zip(ours, theirs)
    return len(ours) == len(theirs) and all(math.isclose(a, b, rel_tol=1e-6) for a, b in pairs)


def run(job: Job, folder: Path, rounds: int, answers: dict[str, list[float]]) -> bool:
    """`answers` holds the first answer to each job, which its gzipped twin must give too."""
    contenders = [job.ours, *job.peers]
    timings = time_in_turn([contender.command for contender in contenders], folder, rounds)
    ratio = min(timing.seconds for timing in timings[1:]) / timings[0].seconds
    verdict = "met" if ratio >= job.target else "MISSED"
    print(f"{job.name}: {ratio:.2f}x the best peer; target {job.target:.2f}x {verdict}")
    right = True
    for contender, timing in zip(contenders, timings):
        line = f"  {contender.name:10} {timing.seconds:7.3f} s  spread {timing.spread_pct:3.0f}%"
        line += f"  peak {timing.peak_mb:5.0f} MB  output {timing.output.stat().st_size:>11,} B"
        if contender.answer:
            printed = shell(f"({contender.answer}) <{timing.output.name}", folder)
            answer = [float(word) for word in printed.split()]
            expected = answers.setdefault(job.name.removesuffix(".gz"), answer)
            if not agree(expected, answer):
                line += f"  DISAGREES: {answer}, not {expected}"
                right = False
        print(line, flush=True)
        timing.output.unlink()
    return right


def main(folder: Path, rounds: int, names: list[str]) -> int:
    known = [job.name for job in JOBS]
    if set(names) - set(known):
        sys.exit(f"the jobs are: {' '.join(known)}")
    jobs = [job for job in JOBS if job.name in (names or known)]
    folder.mkdir(parents=True, exist_ok=True)
    for job in jobs:
        for name in job.input.split():
            prepare(name, folder)
    answers: dict[str, list[float]] = {}
    agreed = [run(job, folder, rounds, answers) for job in jobs if rounds]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3:]))
