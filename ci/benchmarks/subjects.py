"""The projects that are timed: where they come from, and which of their files the peers are given."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measure import SOURCE, run

DEFAULT_SUBJECTS = [
    str(SOURCE / "testdata" / "demo"),
    *("deb:coturn", "deb:pgpool2", "deb:libapache2-mod-auth-openidc"),
    *("deb:fastnetmon", "deb:gearmand", "deb:rspamd"),
    *("deb:python-django", "deb:python-rq", "deb:php-laravel-framework", "deb:wordpress"),
    *("deb:docker-registry", "deb:icingadb", "npm:@budibase/backend-core@2.6.23", "npm:n8n@2.41.3"),
    *("deb:kamailio", "deb:mediawiki"),
]

# By ast-grep's names.
EXTENSIONS = {
    "c": ("c", "h"),
    "cpp": ("cc", "cpp", "cxx", "hh", "hpp"),
    "python": ("py",),
    "php": ("php",),
    "go": ("go",),
    "javascript": ("js", "mjs", "cjs", "jsx"),
    "typescript": ("ts", "mts", "cts"),
    "tsx": ("tsx",),
}
LANGUAGES = {f".{extension}": language for language in EXTENSIONS for extension in EXTENSIONS[language]}

# The bulk of what keylint skips by default. The peers are spared it too.
SKIPPED = [
    *("node_modules", "vendor", "third_party", "third-party", "3rdparty"),
    *("test", "tests", "Test", "Tests", "__tests__", "__mocks__", "testdata", "e2e", "cypress"),
    *("test_*.py", "*_test.*", "tests.py", "*.test.*", "*.spec.*", "*Test.php", "*.min.js"),
]
SOURCE_GLOBS = [f"*{extension}" for extension in LANGUAGES]
RIPGREP = ["rg", "--no-config", *(f"--type-add=source:{glob}" for glob in SOURCE_GLOBS), "--type=source"]
RIPGREP_UNSKIPPED = [*RIPGREP, *(f"--glob=!{name}" for name in SKIPPED)]


@dataclass
class Subject:
    name: str
    folder: Path
    lines: dict[str, int]  # of each source that is not skipped
    all_lines: int

    def languages(self) -> list[str]:
        """From the one with most lines."""
        counts: Counter[str] = Counter()
        for path, lines in self.lines.items():
            counts[LANGUAGES[Path(path).suffix]] += lines
        return [language for language, _ in counts.most_common()]

    def describe(self) -> str:
        return (
            f"{self.name}: {self.all_lines:,} lines; {sum(self.lines.values()):,} in {len(self.lines):,} "
            f"files are not skipped ({', '.join(self.languages())})"
        )


def count_lines(ripgrep: list[str], folder: Path) -> dict[str, int]:
    counts = run([*ripgrep, "--count", "--null", "^", "."], folder, (0, 1)).stdout
    return {path: int(count) for path, count in re.findall(r"\./([^\0]*)\0(\d+)\n", counts)}


def download_debian(package: str, downloads: Path, into: Path) -> None:
    """Keeps source lists of its own, for the machine's mirrors, so that it needs no root."""
    apt = downloads / "apt"
    lists = apt / "lists"
    settings = {"Etc::SourceList": "/dev/null", "Etc::SourceParts": apt, "State::Lists": lists}
    apt_get = ["apt-get", f"-oDir::Cache={apt}", *(f"-oDir::{key}={at}" for key, at in settings.items())]
    if not any(lists.glob("*Sources*")):
        (lists / "partial").mkdir(parents=True, exist_ok=True)
        form = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
        mirrors = run(["apt-get", "indextargets", "--format", form, "Origin: Debian"], into).stdout
        (apt / "sources.list").write_text("\n".join(sorted(set(mirrors.splitlines()))) + "\n")
        run([*apt_get, "update"], into)
    run([*apt_get, "source", "--", package], into)


def download(name: str, downloads: Path) -> Path:
    kept = downloads / re.sub(r"\W+", "-", name)
    if kept.exists():
        return kept
    downloads.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=downloads) as temporary:
        into = Path(temporary)
        if name.startswith("deb:"):
            download_debian(name[4:], downloads, into)
        else:
            archive = run(["npm", "pack", "--ignore-scripts", "--silent", "--", name[4:]], into).stdout
            run(["tar", "--extract", "--file", archive.strip()], into)
        tree = next(path for path in into.iterdir() if path.is_dir())
        # This makes it a root of its own. `.pc` holds the unpatched copies of a Debian package's files.
        run(["git", "init", "--quiet"], tree)
        run(["rm", "-rf", ".pc"], tree)
        return tree.rename(kept)


def open_subject(name: str, downloads: Path) -> Subject:
    folder = download(name, downloads) if name.startswith(("deb:", "npm:")) else Path(name).resolve()
    everything = count_lines(RIPGREP, folder)
    return Subject(folder.name, folder, count_lines(RIPGREP_UNSKIPPED, folder), sum(everything.values()))
