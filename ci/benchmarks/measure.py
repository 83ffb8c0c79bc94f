"""Runs commands, and takes their time on the clock and on the processors."""

import os
import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
# No further round of runs starts after this long.
BUDGET_SECONDS = 10

Command = Sequence[str | Path]


class Failure(Exception):
    """A command did not do its work, so its time says nothing."""


@dataclass(frozen=True)
class Time:
    clock: float
    processor: float  # in all its threads and children

    def __str__(self) -> str:
        return f"{self.clock * 1000:,.0f} ms (cpu {self.processor * 1000:,.0f})"

    def over(self, other: "Time") -> str:
        return f"{self.clock / other.clock:.1f}x (cpu {self.processor / other.processor:.1f}x)"


def run(
    command: Command, folder: Path, statuses: Sequence[int] = (0,), stdin: str = ""
) -> subprocess.CompletedProcess[str]:
    # Inside a git hook, these would point git at another repository.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(
        command, cwd=folder, env=environment, input=stdin, capture_output=True, text=True, errors="replace"
    )
    if done.returncode not in statuses:
        raise Failure(f"{command[0]} gave exit {done.returncode}: {done.stderr.strip()[-300:]}")
    return done


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_once(job: Callable[[], object]) -> Time:
    processor, clock = processor_seconds(), time.perf_counter()
    job()
    return Time(time.perf_counter() - clock, processor_seconds() - processor)


def race(runs: int, *jobs: Callable[[], object]) -> list[Time]:
    """The median time of each job. They take turns, so that a change in load falls on all alike."""
    deadline = time.monotonic() + BUDGET_SECONDS
    rounds: list[list[Time]] = []
    while not rounds or (len(rounds) < runs and time.monotonic() < deadline):
        rounds.append([time_once(job) for job in jobs])
    return [
        Time(statistics.median(t.clock for t in times), statistics.median(t.processor for t in times))
        for times in zip(*rounds, strict=True)
    ]
