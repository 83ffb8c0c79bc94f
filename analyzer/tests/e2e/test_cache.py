"""A warm run, a cold one and an exhaustive one agree, whatever befalls the cache."""

import json
import os
import re
import resource
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

import pytest
from harness import KEYLINT, SOURCE, Project, unprivileged
from services import EXTENSIONS, Layout, random_functions, render

# A file's times are trusted only once they are older than a tick of the kernel's clock.
SETTLING_SECONDS = 0.03
FLAGGED = """\
#include <hiredis/hiredis.h>
#include "prefix.h"
void forget(redisContext *client, int id) { redisCommand(client, "DEL " PREFIX SUFFIX ":%d", id); }
"""


def write_language(project: Project, random: Random, extension: str) -> None:
    project.write(render(random_functions(random, extension), Layout(extracted=True)))


@pytest.fixture
def shop(project: Project) -> Project:
    for extension in EXTENSIONS:
        write_language(project, Random(0), extension)
    project.write({"flagged/main.c": FLAGGED, "include/prefix.h": '#define PREFIX "first"\n'})
    change_flags(project, Random(0))
    return project


def answers(project: Project, *options: str) -> list[str]:
    time.sleep(SETTLING_SECONDS)
    return [project.keylint(command, "--format", "json", *options).stdout for command in ("check", "keys")]


def some_source(project: Project, random: Random) -> Path:
    return random.choice(sorted(path for name in EXTENSIONS for path in (project.root / name).iterdir()))


def rewrite_builders(project: Project, random: Random) -> None:
    write_language(project, random, random.choice(EXTENSIONS))


def edit_in_place(project: Project, random: Random) -> None:
    """The size and the time of writing stay as they were."""
    path = random.choice(sorted(project.root.glob("*/keys.*")))
    before = path.stat()
    path.write_text(re.sub(r":v\d:", f":v{random.randint(2, 9)}:", path.read_text()))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def rename(project: Project, random: Random) -> None:
    path = some_source(project, random)
    path.rename(path.with_stem(f"moved{random.randrange(99)}"))


def delete(project: Project, random: Random) -> None:
    some_source(project, random).unlink()


def change_header(project: Project, random: Random) -> None:
    project.write({"include/prefix.h": f'#define PREFIX "p{random.randrange(99)}"\n'})


def shadow_header(project: Project, random: Random) -> None:
    """One beside the source is found before that on the include path."""
    nearer = project.root / "flagged/prefix.h"
    if nearer.exists():
        nearer.unlink()
    else:
        nearer.write_text(f'#define PREFIX "near{random.randrange(99)}"\n')


def change_flags(project: Project, random: Random) -> None:
    arguments = ["cc", "-Iinclude", f'-DSUFFIX="s{random.randrange(99)}"', "-c", "flagged/main.c"]
    entry = {"directory": str(project.root), "file": "flagged/main.c", "arguments": arguments}
    project.write({"compile_commands.json": json.dumps([entry])})


def change_configuration(project: Project, random: Random) -> None:
    row = {"language": "python", "call": "database.query_pyorders", "params": "key", "backend": "cache"}
    settings = {
        "tenant": {"names": ["owner_id"]},
        "not_inputs": ["page"],
        "exclude": [f"{random.choice(EXTENSIONS)}/**"],
        "apis": [row | {"does": "read(key)"}],
    }
    project.write({"keylint.json": json.dumps(dict(random.sample(sorted(settings.items()), 2)))})


CHANGES: list[Callable[[Project, Random], None]] = [
    *(rewrite_builders, edit_in_place, rename, delete),
    *(change_header, shadow_header, shadow_header, change_flags, change_configuration),
]


@pytest.mark.parametrize("seed", range(2))
def test_warm_equals_cold_after_each_change(shop: Project, seed: int) -> None:
    random = Random(seed)
    seen = [answers(shop)]
    for change in random.sample(CHANGES, len(CHANGES)):
        change(shop, random)
        seen.append(answers(shop, "--jobs", str(random.randint(1, 5))))
        assert all(seen[-1]) and seen[-1] == answers(shop, "--no-cache", "--exhaustive"), change.__name__
    assert len({tuple(answer) for answer in seen}) > len(CHANGES) // 2


def steps_taken(project: Project) -> int:
    found = re.search(r"(\d+) steps were not in the cache", project.keylint("--stats").stderr)
    return int(found[1]) if found else 0


def test_an_edit_retraces_only_what_it_bears_on(project: Project) -> None:
    service = "import redis\nfrom keys{0} import key\n\ndef forget(id):\n    redis.Redis().delete(key(id))\n"
    builder = "def key(id):\n    return f'{}:{{id}}'\n"
    for number in range(20):
        project.write({f"app{number}.py": service.format(number), f"keys{number}.py": builder.format("old")})
    cold = steps_taken(project)
    project.write({"keys7.py": builder.format("new")})
    assert 0 < steps_taken(project) <= cold // 10
    keys = answers(project)
    assert keys[1].count("new:{id}") == 1 and keys == answers(project, "--no-cache", "--exhaustive")


def cache_file(home: Path) -> Path:
    (path,) = (home / "cache/keylint").glob("*.keylint-cache")
    return path


def is_warm(project: Project) -> bool:
    return bool(
        re.search(r" 0 files read.* 0 files and 0 bodies", project.keylint("--stats").stderr, re.DOTALL)
    )


def test_concurrent_runs_agree(shop: Project) -> None:
    expected = shop.keylint("--no-cache").stdout
    runs = [subprocess.Popen([KEYLINT], cwd=shop.root, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    assert [run.communicate()[0] for run in runs] == [expected] * len(runs)
    assert shop.keylint().stdout == expected and is_warm(shop)


def test_a_torn_or_corrupt_cache_is_a_miss_and_is_mended(shop: Project, home: Path) -> None:
    """A kill in mid-write leaves the start of what was being written."""
    expected = answers(shop)[0]
    whole = cache_file(home).read_bytes()
    random = Random(0)
    flipped = bytearray(whole)
    for at in random.sample(range(16, len(whole)), 20):
        flipped[at] ^= 0xFF
    for damaged in (b"", whole[: len(whole) // 3], whole[:-1], flipped, random.randbytes(9999)):
        cache_file(home).write_bytes(damaged)
        assert shop.keylint("--format", "json").stdout == expected
        assert is_warm(shop)


def test_a_full_disk_costs_only_the_cache(shop: Project, home: Path) -> None:
    def fill_disk() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    done = subprocess.run(
        [KEYLINT, "py"], cwd=shop.root, capture_output=True, text=True, preexec_fn=fill_disk
    )
    assert not list(home.glob("cache/keylint/*"))
    assert (done.returncode, done.stdout) == (1, shop.keylint("py", "--no-cache").stdout)


def test_a_read_only_cache_is_read_and_left_alone(shop: Project, home: Path) -> None:
    answers(shop)
    path = cache_file(home)
    before = path.read_bytes()
    path.chmod(0o444)
    path.parent.chmod(0o555)
    edit_in_place(shop, Random(0))
    done = unprivileged("--stats", cwd=shop.root)
    path.parent.chmod(0o755)
    assert done.stdout == shop.keylint("--no-cache").stdout and " 1 files read" in done.stderr
    assert path.read_bytes() == before


def test_another_build_trusts_nothing_of_this_one(shop: Project, tmp_path: Path) -> None:
    expected = answers(shop)[0]
    notes = subprocess.check_output(["readelf", "--notes", KEYLINT], text=True)
    digest = bytes.fromhex(re.findall(r"Build ID: (\w+)", notes)[0])
    other = Path(shutil.copy(KEYLINT, tmp_path / "other"))
    other.write_bytes(other.read_bytes().replace(digest, digest[::-1]))
    done = subprocess.run(
        [other, "--format", "json", "--stats"], cwd=shop.root, capture_output=True, text=True
    )
    assert done.stdout == expected
    assert re.findall(r"(\d+) (?:files )?from the cache", done.stderr) == ["0", "0"]


def test_the_cache_does_not_grow_without_bound(project: Project, home: Path) -> None:
    sizes = []
    for edit in range(20):
        project.write({"words.py": "".join(f"name_{edit}_{n} = 0\n" for n in range(30_000))})
        project.keylint(status=0)
        sizes.append(cache_file(home).stat().st_size)
    assert max(sizes) < sizes[0] * len(sizes) / 2


def reuses_trace(project: Project) -> bool:
    time.sleep(SETTLING_SECONDS)
    return "an earlier trace still holds" in project.keylint("--stats").stderr


WRAPPED = {
    "store.py": "import redis\nr = redis.Redis()\ndef fetch_entry(key):\n    return r.get(key)\n",
    "plain.py": "def total(a):\n    return a\n",
    "use.php": "<?php function f(Redis $r, $id) { return $r->get(make_name($id)); }\n",
    "plain.php": "<?php function total($a) { return $a; }\n",
    "use.ts": "import Redis from 'ioredis';\nimport {nameKey} from 'names';\n"
    "export const f = (id) => new Redis().get(nameKey(id));\n",
    "plain.ts": "export const nameKey = (id) => `named:${id}`;\n",
}


@pytest.mark.parametrize(
    "edit",
    [
        {"plain.py": "from store import fetch_entry\ndef total(a):\n    return fetch_entry(f'named:{a}')\n"},
        {"plain.py": "import redis\ndef total(a):\n    return redis.Redis().get(f'named:{a}')\n"},
        {"plain.php": '<?php function make_name($a) { return "named:$a"; }\n'},
        {"tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"names": ["./plain"]}}}'},
    ],
    ids=["a caller", "a client", "a definition", "an import"],
)
def test_a_trace_is_reused_until_an_edit_bears_on_it(project: Project, edit: dict[str, str]) -> None:
    project.write(WRAPPED)
    assert not reuses_trace(project)
    project.write({"plain.py": "def total(a, b):\n    return a + b\n"})
    assert reuses_trace(project) and "named:" not in answers(project)[1]
    project.write(edit)
    assert "named:" in answers(project)[1]


def test_a_reused_trace_has_lost_nothing(project: Project) -> None:
    """Between them, the regression cases use every field of an operation."""
    for case in SOURCE.glob("testdata/cases/*/*.txt"):
        if case.parent.name != "cpp":
            parts = re.split(r"^-- (\S+) --\n", case.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
            files = zip(parts[::2], parts[1::2], strict=True)
            folder = f"{case.parent.name}/{case.stem}"
            project.write(
                {f"{folder}/{name}": text.encode() for name, text in files if name.startswith("bad/")}
            )
    time.sleep(SETTLING_SECONDS)
    options = ["check", "--format", "json", "--stats"]
    first, second = project.keylint(*options, status=1), project.keylint(*options, status=1)
    assert "still holds" in second.stderr and first.stdout == second.stdout
