"""Each row of the benchmark: it times one of keylint's interfaces on a subject, and gives a line of text."""

import itertools
import json
import re
import shutil
import statistics
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from measure import SOURCE, Time, race, run, time_once
from peers import Job, Peers
from subjects import Subject

# No finding, findings, and cache code that could not be analysed.
ANSWERED = (0, 1, 3)
SCALE = 10
MOST_LINES_TO_SCALE = 500_000
SERIALS = itertools.count()


@dataclass
class Bench:
    program: Path
    subject: Subject
    peers: Peers
    scratch: Path
    runs: int

    def command(self, cache: str, *arguments: str) -> list[str | Path]:
        return [self.program, *arguments, "--cache-dir", self.scratch / cache]

    def cold(self, *arguments: str, folder: Path | None = None) -> Job:
        """Each run finds an empty cache, and fills it."""
        where = folder or self.subject.folder
        return lambda: run(self.command(f"cache-{next(SERIALS)}", *arguments), where, ANSWERED)

    def warm(self, *arguments: str) -> Job:
        def job() -> object:
            return run(self.command("cache", *arguments), self.subject.folder, ANSWERED)

        job()
        return job

    def copy(self, to: Path) -> None:
        shutil.copytree(self.subject.folder, to, symlinks=True, ignore=shutil.ignore_patterns(".git"))

    @cached_property
    def checkout(self) -> Path:
        """A committed copy, for the rows that edit a file."""
        folder = self.scratch / "checkout"
        self.copy(folder)
        settings = ["core.compression=0", "gc.auto=0", "user.name=bench", "user.email=bench@example.invalid"]
        git = ["git", *(word for setting in settings for word in ("-c", setting))]
        for step in ("init", "add --all", "commit --no-verify --no-gpg-sign --message=start"):
            run([*git, *step.split()], folder)
        return folder

    @cached_property
    def busiest_file(self) -> str | None:
        """The one with the most cache operations."""
        keys = run(self.command("cache", "keys", "--format", "json"), self.subject.folder, ANSWERED).stdout
        counts = Counter(str(operation["file"]) for operation in json.loads(keys)["operations"])
        return counts.most_common(1)[0][0] if counts else None

    def after_edits(self, file: str, *arguments: str) -> str:
        """Each run follows a new edit to the file, with the cache as the run before left it."""
        parses = []

        def job() -> None:
            with (self.checkout / file).open("a") as source:
                source.write(f"\n{'#' if file.endswith('.py') else '//'} edit {next(SERIALS)}\n")
            stats = run(self.command("cache", *arguments, "--stats"), self.checkout, ANSWERED).stderr
            parses.append(figure(r"parse +([\d.]+) ms", stats))

        run(self.command("cache", "check"), self.checkout, ANSWERED)
        job()
        (time,) = race(self.runs, job)
        return f"{time}, with {statistics.median(parses[1:]):.0f} ms of parsing, after an edit to {file}"


def figure(pattern: str, text: str) -> float:
    return float(re.findall(pattern, text)[-1])


def faster(ours: Time, peer: str, theirs: Time, target: int) -> str:
    return f"{ours}; {peer} {theirs}: {theirs.over(ours)} as fast, target {target}x"


def beside_ast_grep(bench: Bench) -> str:
    ours, theirs = race(bench.runs, bench.cold("check"), bench.peers.ast_grep())
    return faster(ours, "ast-grep", theirs, 5)


def beside_slow_peer(bench: Bench, peer: str, job: Job, target: int) -> str:
    """The peer takes seconds or minutes, so it runs once."""
    (ours,) = race(bench.runs, bench.cold("check"))
    return faster(ours, peer, time_once(job), target)


def beside_semgrep(bench: Bench) -> str:
    return beside_slow_peer(bench, "Semgrep", bench.peers.semgrep(), 20)


def beside_clang(bench: Bench) -> str | None:
    clang = bench.peers.clang()
    mainly_c = bench.subject.languages()[0] in ("c", "cpp")
    return beside_slow_peer(bench, "clang", clang, 5) if clang and mainly_c else None


def warm(bench: Bench) -> str:
    ours, theirs = race(bench.runs, bench.warm("check"), bench.peers.ripgrep())
    return f"{ours}; ripgrep {theirs}: {ours.over(theirs)} its time, target at most 3x"


def keys(bench: Bench) -> str:
    cold_time, warm_time = race(bench.runs, bench.cold("keys"), bench.warm("keys"))
    return f"cold {cold_time}, warm {warm_time}"


def hook(bench: Bench) -> str | None:
    file = bench.busiest_file
    return bench.after_edits(file, "check", "--force-exclude", file) if file else None


def hook_elsewhere(bench: Bench) -> str:
    """Most commits touch no cache code. The file is the middle one by path."""
    file = sorted(bench.subject.lines)[len(bench.subject.lines) // 2]
    return bench.after_edits(file, "check", "--force-exclude", file)


def diff(bench: Bench) -> str | None:
    file = bench.busiest_file
    return bench.after_edits(file, "check", "--diff", "HEAD") if file else None


def editor(bench: Bench) -> str | None:
    file = bench.busiest_file
    script = SOURCE / "ci" / "benchmarks" / "editor.py"
    if not file:
        return None
    line = run([sys.executable, "-B", script, bench.program, bench.subject.folder, file], SOURCE).stdout
    return line.strip().removeprefix("editor, ")


def scale(bench: Bench) -> str | None:
    """Copies repeat every name, which is the hardest case for finding callers and definitions."""
    if bench.subject.all_lines > MOST_LINES_TO_SCALE:
        return None
    jobs = []
    for copies in (1, SCALE):
        folder = bench.scratch / f"copies-{copies}"
        for copy in range(copies):
            bench.copy(folder / f"copy{copy}")
        jobs.append(bench.cold("check", folder=folder))
    one, many = race(bench.runs, *jobs)
    return f"{one}; {SCALE} copies {many}: {many.over(one)} the time, target at most 12x"


def memory(bench: Bench) -> str:
    """A child of Python starts with Python's peak as its own, and so GNU time stands between."""
    command = bench.command(f"cache-{next(SERIALS)}", "check", "--stats")
    report = run(["time", "--format=largest %M", *command], bench.subject.folder, ANSWERED).stderr
    own, largest = figure(r"peak memory ([\d.]+) MiB", report), figure(r"largest (\d+)", report) / 1024
    return f"{own:.0f} MiB, cold; {largest:.0f} MiB for the largest process, libclang's included"


ROWS: dict[str, Callable[[Bench], str | None]] = {
    "ast-grep": beside_ast_grep,
    "semgrep": beside_semgrep,
    "clang": beside_clang,
    "warm": warm,
    "keys": keys,
    "hook": hook,
    "any-file": hook_elsewhere,
    "diff": diff,
    "editor": editor,
    "scale": scale,
    "memory": memory,
}
