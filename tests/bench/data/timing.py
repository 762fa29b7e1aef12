"""Times shell commands in turn, so that a change in the machine's load meets them all alike."""

import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    seconds: float  # the median
    spread_pct: float  # the interquartile range over the median
    peak_mb: float  # of the largest process
    output: Path


def shell(command: str, folder: Path) -> str:
    bash = ["bash", "-o", "pipefail", "-c", command]
    return subprocess.run(bash, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def run_once(command: str, folder: Path, output: Path) -> float:
    with output.open("wb") as file:
        start = time.perf_counter()
        subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], cwd=folder, check=True, stdout=file
        )
        return time.perf_counter() - start


def warm_up(command: str, folder: Path, output: Path) -> float:
    """Runs the command once, untimed, and returns its peak memory in MB."""
    report = folder / "peak.txt"
    with output.open("wb") as file:
        measured = ["time", "-f", "%M", "-o", str(report), "bash", "-o", "pipefail", "-c", command]
        subprocess.run(measured, cwd=folder, check=True, stdout=file)
    return int(report.read_text()) * 1024 / 1e6


def time_in_turn(commands: list[str], folder: Path, rounds: int) -> list[Timing]:
    outputs = [folder / f"output.{i}" for i in range(len(commands))]
    peaks = [warm_up(command, folder, output) for command, output in zip(commands, outputs)]
    samples: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, output, seconds in zip(commands, outputs, samples):
            seconds.append(run_once(command, folder, output))
    timings = []
    for seconds, peak, output in zip(samples, peaks, outputs):
        low, median, high = statistics.quantiles(seconds, method="inclusive")
        timings.append(Timing(median, 100 * (high - low) / median, peak, output))
    return timings
