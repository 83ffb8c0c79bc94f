"""The tools that keylint is timed beside. Each is installed when a row first needs it."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from measure import SOURCE, Failure, run
from subjects import RIPGREP_UNSKIPPED, SKIPPED, Subject

HERE = SOURCE / "ci" / "benchmarks"
AST_GREP = "ast-grep=0.41.0"
# What one would type to find the reads of a cache. ast-grep parses only the files that hold the name.
PATTERNS = {
    "c": "$REPLY = redisCommand($$$)",
    "cpp": "$CACHE.get($$$)",
    "python": "$CACHE.get($$$)",
    "php": "$CACHE->get($$$)",
    "go": "_ = $CACHE.Get($$$)",
    "javascript": "$CACHE.get($$$)",
    "typescript": "$CACHE.get($$$)",
    "tsx": "$CACHE.get($$$)",
}
XARGS_SOME_FAILED = 123

Job = Callable[[], object]


class Peers:
    def __init__(self, downloads: Path, subject: Subject) -> None:
        self.downloads = downloads
        self.subject = subject

    def ripgrep(self) -> Job:
        command = [*RIPGREP_UNSKIPPED, "--ignore-case", "--word-regexp", "redis|memcached?|cache", "."]
        return lambda: run(command, self.subject.folder, (0, 1))

    def ast_grep(self) -> Job:
        """One run for each language of the subject."""
        program = self.downloads / "conda" / "bin" / "ast-grep"
        if not program.exists():
            if not shutil.which("micromamba"):
                raise Failure("ast-grep is installed from conda-forge, which needs micromamba on PATH")
            channel = ["--override-channels", "--channel", "conda-forge"]
            run(["micromamba", "create", "--yes", "--prefix", program.parents[1], *channel, AST_GREP], SOURCE)
        globs = [f"--globs=!{name}" for name in SKIPPED]

        def search() -> None:
            for language in self.subject.languages():
                pattern = ["--lang", language, "--pattern", PATTERNS[language]]
                pattern += ["--selector", "call_expression"] if language in ("c", "go") else []
                run([program, "run", *pattern, *globs, "--json=stream", "."], self.subject.folder, (0, 1))

        return search

    def semgrep(self) -> Job:
        venv = self.downloads / "semgrep"
        run([SOURCE / "ci" / "venv", venv, HERE / "requirements.txt"], SOURCE)
        command: list[str | Path] = [
            *("env", f"PATH={venv / 'bin'}:{os.environ['PATH']}", f"SEMGREP_SETTINGS_FILE={venv}/settings"),
            *("semgrep", "scan", "--metrics=off", "--disable-version-check", "--quiet", "--json"),
            *("--config", HERE / "semgrep.yml", f"--jobs={len(os.sched_getaffinity(0))}"),
            *(f"--exclude={name}" for name in SKIPPED),
        ]
        return lambda: run([*command, "."], self.subject.folder)

    def clang(self) -> Job | None:
        """Nothing is configured or built, so a file may lack a header; that only shortens clang's work."""
        files = [f"./{path}" for path in self.subject.lines if path.endswith((".c", ".cc", ".cpp", ".cxx"))]
        if not files:
            return None
        folders = {folder for path in self.subject.lines for folder in Path(path).parents}
        includes = sorted(f"-I{folder}" for folder in folders if folder.name in ("", "include", "src"))
        xargs = ["xargs", "--null", "--max-args=1", f"--max-procs={len(os.sched_getaffinity(0))}"]
        command = [*xargs, "clang-19", "-fsyntax-only", "-w", "-fno-caret-diagnostics", *includes]
        return lambda: run(command, self.subject.folder, (0, XARGS_SOME_FAILED), "\0".join(files))
