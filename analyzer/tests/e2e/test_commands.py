"""Each command, option and exit status."""

import json
import os
import pty
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

import pytest
import shop
from harness import KEYLINT, Project, keylint

WARNED = shop.cached("carts").replace(":v1:", ":")


def rules(project: Project, *arguments: str | Path, status: int | None = None) -> list[str]:
    return [finding["rule"] for finding in project.json("check", *arguments, status=status)["findings"]]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("chekc", "did you mean `keylint check`"),
        ("absent/a.py", "cannot read absent/a.py"),
        ("--formt json", "did you mean --format"),
        ("--format", "--format needs a value"),
        ("--format=", "--format needs a value"),
        ("--format sarf", "did you mean `sarif`"),
        ("--stats=1", "takes no value"),
        ("-Iinclude", "go after `--`"),
        ("--select missing-parm", "did you mean `missing-param`"),
        ("--ignore ,", "names no rule"),
        ("--fail-on note", "not error, warning or never"),
        ("--jobs 0", "from 1 to 1024"),
        ("--jobs 2x", "from 1 to 1024"),
        ("--shard 3/2", "not K/N"),
        ("--shard 0/2", "not K/N"),
        ("--report sarif", "not FORMAT=FILE"),
        ("--report json=-", "two outputs"),
        ("--report json=out -o ./out", "two outputs"),
        ("--config absent.json", "cannot read absent.json"),
        ("-p absent", "absent"),
        ("--prune", "not an option of `keylint check`"),
        ("keys --format sarif", "cannot list keys"),
        ("init a b", "unexpected `b`"),
        ("explain stamped", "did you mean `stampede`"),
        ("explain -- -DX", "no compiler flags"),
        ("generate", "usage: keylint generate"),
        ("generate csh", "not one of"),
        ("lsp here", "unexpected `here`"),
    ],
)
def test_wrong_usage_is_named(project: Project, arguments: str, said: str) -> None:
    project.write(shop.CLEAN)
    done = project.keylint(*arguments.split(), status=2)
    assert said in done.stderr and not done.stdout


def test_help_version_and_explain_need_no_project(tmp_path: Path) -> None:
    assert keylint("-V", cwd=tmp_path, status=0).stdout.startswith("keylint 0.")
    assert "--diff" in keylint("-h", cwd=tmp_path, status=0).stdout
    assert "--diff" not in keylint("baseline", "--help", cwd=tmp_path, status=0).stdout
    assert keylint("explain", "stampede", cwd=tmp_path, status=0).stdout.startswith("# stampede\n")
    assert "no C, C++, Python" in keylint(cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("source", "statuses"),
    [
        (shop.cached("carts"), [0, 0, 0]),
        (WARNED, [0, 0, 1]),
        (shop.cached("carts", faulty=True), [0, 1, 1]),
        (shop.UNREADABLE, [3, 3, 3]),
    ],
    ids=["clean", "warning", "error", "unreadable"],
)
def test_what_blocks(project: Project, source: str, statuses: list[int]) -> None:
    project.write({"carts.py": source, "keys.py": shop.KEYS})
    assert [
        project.keylint("--fail-on", level).returncode for level in ("never", "error", "warning")
    ] == statuses
    project.keylint(status=statuses[-1])


def test_select_and_ignore_choose_but_cannot_hide_unread_code(project: Project) -> None:
    project.write({**shop.BROKEN, "carts.py": WARNED})
    assert rules(project, status=1) == ["missing-version", "missing-param"]
    assert rules(project, "--select", "missing-param", status=1) == ["missing-param"]
    assert rules(project, "--ignore", "missing-param,missing-version", status=0) == []
    assert rules(project, "--select", "stampede", status=0) == ["stampede"] * 2
    project.write({"old.py": shop.UNREADABLE})
    assert rules(project, "--select", "short-hash", "--ignore", "not-analysed", status=3) == ["not-analysed"]
    assert project.json("keys", status=3)["not_analysed"][0]["file"] == "old.py"
    project.keylint("baseline", status=0)
    project.keylint(status=0)


def test_a_path_brings_its_callers_and_prints_from_here(project: Project) -> None:
    project.write(
        {f"app/{name}": text for name, text in shop.BROKEN.items()} | {"other/carts.py": shop.cached("carts")}
    )
    assert rules(project, "other", status=0) == []
    here = project.root / "other"
    assert "--> ../app/orders.py:" in keylint("../app/keys.py", cwd=here, status=1).stdout
    assert "::error file=app/orders.py," in keylint("..", "--format", "github", cwd=here, status=1).stdout


def test_a_skipped_place_is_read_when_named_unless_forced(project: Project) -> None:
    project.write({"tests/test_carts.py": shop.cached("carts", faulty=True), "notes.txt": ""})
    assert "skipped unless they are named" in project.keylint(status=2).stderr
    assert rules(project, "tests/test_carts.py", status=1) == ["missing-param"]
    assert rules(project, "--force-exclude", "tests/test_carts.py", "notes.txt", status=0) == []


def test_config_names_another_file(project: Project) -> None:
    project.write({**shop.BROKEN, "keylint.json": "{", "lax.json": '{"rules": {"missing-param": "note"}}'})
    assert rules(project, "--config", "lax.json", status=0) == ["missing-param"]


def test_compiler_flags_come_from_the_database_and_the_command_line(project: Project) -> None:
    source = '#include <hiredis/hiredis.h>\nvoid f(redisContext *c) { redisCommand(c, "GET " NAME); }\n'
    entry = {"directory": str(project.root), "file": "a.c", "arguments": ["cc", '-DNAME="built"', "a.c"]}
    project.write({"a.c": source})
    assert project.json("keys", "--", '-DNAME="typed"', status=0)["operations"][0]["key"] == "typed"
    project.write({"out/x/compile_commands.json": json.dumps([entry])})
    assert project.json("keys", "-p", "out/x", status=0)["operations"][0]["key"] == "built"


def test_one_run_writes_every_format(project: Project) -> None:
    project.write(shop.BROKEN)
    formats = ["json", "sarif", "github", "gitlab"]
    done = project.keylint(*(f"--report={name}=out/{name}" for name in formats), "-o", "out/text", status=1)
    assert done.stdout == done.stderr == ""
    for name in [*formats, "text"]:
        assert (project.root / "out" / name).read_text() == project.keylint("--format", name, status=1).stdout


def test_unfold_lists_a_first_runs_warnings(project: Project) -> None:
    project.write(
        {
            f"{name}.py": shop.cached(name).replace(":v1:", ":")
            for name in ("carts", "lists", "notes", "wishes")
        }
    )
    assert project.keylint(status=1).stdout.count("warning[missing-version]") == 1
    assert project.keylint("--unfold", status=1).stdout.count("warning[missing-version]") == 4


def test_speed_options_change_no_answer(project: Project, home: Path, tmp_path: Path) -> None:
    project.write({**shop.BROKEN, "carts.py": WARNED})
    expected = project.keylint("--no-cache", status=1).stdout
    assert not (home / "cache").exists()
    elsewhere = ["--cache-dir", str(tmp_path / "kept")]
    for options in (elsewhere, elsewhere, ["-j1"], ["--jobs", "7"], ["--exhaustive"]):
        assert project.keylint(*options, status=1).stdout == expected
    assert any((tmp_path / "kept").iterdir()) and any((home / "cache/keylint").iterdir())
    done = project.keylint("--stats", status=1)
    assert done.stdout == expected
    assert {"open", "analyse", "report", "total"} <= {line.split()[0] for line in done.stderr.splitlines()}


@pytest.mark.parametrize(("command", "listed"), [("check", "findings"), ("keys", "operations")])
def test_the_shards_together_are_one_run(project: Project, command: str, listed: str) -> None:
    project.write({f"old{n}.py": shop.cached(f"old{n}", faulty=True) for n in range(3)})
    project.keylint("baseline", status=0)
    project.write({f"m{n}.py": shop.cached(f"kind{n % 9}", faulty=True) for n in range(12)})
    project.write(
        {"copy.py": shop.cached("old0", faulty=True), "keys.py": shop.KEYS, "bad.py": shop.UNREADABLE}
    )

    def items(*options: str) -> Counter[Any]:
        return Counter(json.dumps(item) for item in project.json(command, *options)[listed])

    shards = [items("--shard", f"{k}/3") for k in (1, 2, 3)]
    assert sum(shards, Counter()) == items() and sum(map(bool, shards)) > 1


def test_a_terminal_gets_colour_and_a_long_run_shows_progress(project: Project) -> None:
    """The run waits for its configuration, which the test holds back until progress shows."""
    project.write(shop.BROKEN)
    configuration, feed = os.pipe()
    screen, terminal = pty.openpty()
    command = [str(KEYLINT), "--config", f"/dev/fd/{configuration}"]
    streams: dict[str, Any] = {"stdout": terminal, "stderr": terminal, "pass_fds": [configuration]}
    with subprocess.Popen(
        command, cwd=project.root, env=os.environ | {"TERM": "xterm"}, **streams
    ) as process:
        shown = b""
        while b"parsed" not in shown:
            shown += os.read(screen, 4096)
        os.write(feed, b"{}")
        os.close(feed)
        while b"missing-param" not in shown:
            shown += os.read(screen, 4096)
        assert process.wait() == 1
    assert b"parsed\r\x1b[K\x1b[1;31merror" in shown
    plain = project.keylint(status=1)
    assert "\x1b" not in plain.stdout and not plain.stderr
