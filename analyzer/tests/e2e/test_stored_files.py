"""The configuration, the baseline and the lock: what is written, and what a failure leaves behind."""

import json
import os
import resource
import subprocess
from pathlib import Path

import pytest
import shop
from harness import KEYLINT, Project, keylint

BASELINE = "keylint-baseline.json"
WRITTEN_BY = {"init": "keylint.json", "baseline": BASELINE, "lock": "keylint.lock"}
NAMES = ("carts", "lists", "notes", "wishes")


def storing(name: str, fields: str) -> str:
    return shop.cached(name).replace("json.dumps(rows)", f"json.dumps({{{fields}}})")


def contents(project: Project) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in project.root.iterdir() if path.is_file()}


def test_init_declares_what_the_keys_show_and_never_overwrites(project: Project) -> None:
    project.write({f"app/{name}.py": shop.cached(name).replace("tenant_id", "shop_id") for name in NAMES})
    said = keylint("init", cwd=project.root / "app", status=0).stdout
    assert "`shop_id` is in 4 of 4 keys" in said
    written = (project.root / "keylint.json").read_text()
    assert json.loads(written) == {"version": 1, "tenant": {"names": ["shop_id"], "prefix": "shop:{tenant}:"}}
    project.keylint(status=0)
    assert "never overwrites" in project.keylint("init", status=2).stderr
    assert (project.root / "keylint.json").read_text() == written


@pytest.mark.parametrize(("scoped", "names"), [(9, None), (10, ["shop_id"])])
def test_init_takes_a_name_that_many_keys_hold(
    project: Project, scoped: int, names: list[str] | None
) -> None:
    for n in range(30):
        project.write(
            {f"m{n}.py": shop.cached(f"kind{n}").replace("tenant_id", "shop_id" if n < scoped else "day")}
        )
    project.keylint("init", status=0)
    assert json.loads((project.root / "keylint.json").read_text()).get("tenant", {}).get("names") == names
    project.keylint("--fail-on", "error", "--select", "missing-tenant", status=0)


def test_init_names_the_wrappers_that_every_call_goes_through(project: Project) -> None:
    wrappers = """\
        import redis

        client = redis.Redis()

        def get(key):
            return client.get(key)

        def setex(key, seconds, value):
            client.setex(key, seconds, value)
        """
    project.write({"store.py": wrappers})
    project.write(
        {f"{name}.py": shop.cached(name).replace("r = redis.Redis()", "import store as r") for name in NAMES}
    )
    project.keylint("init", status=0)
    assert json.loads((project.root / "keylint.json").read_text())["wrappers"] == ["get", "setex"]
    project.keylint(status=0)
    project.write({"direct.py": shop.cached("direct")})
    assert "raw-client" in project.keylint(status=1).stdout


def test_the_baseline_accepts_each_old_fault_once(project: Project) -> None:
    faulty = shop.cached("carts", faulty=True)
    project.write({"carts.py": faulty, "lists.py": shop.cached("lists", faulty=True)})
    assert "accepts 2 findings" in project.keylint("baseline", status=0).stdout
    accepted = (project.root / BASELINE).read_text()
    project.write(
        {"carts.py": faulty.replace("\n", "\r\n").replace("    ", "\t").replace("(key", "(\nkey").encode()}
    )
    assert project.json("check", status=0)["summary"]["baselined"] == 2
    project.keylint("baseline", status=0)
    assert (project.root / BASELINE).read_text() == accepted

    project.write({"a_copy.py": faulty})
    assert [each["file"] for each in project.json("check", status=1)["findings"]] == ["a_copy.py"]
    project.write({"a_copy.py": "", "carts.py": faulty.replace("page", "page, sort")})
    assert [each["inputs"] for each in project.json("check", status=1)["findings"]] == [["page", "sort"]]


def test_fixing_one_fault_of_a_key_leaves_its_others_accepted(project: Project) -> None:
    text = shop.cached("carts", faulty=True).replace(":v1:", ":").replace("tenant_id", "region")
    project.write({"carts.py": text})
    assert "accepts 3 findings" in project.keylint("baseline", status=0).stdout
    for fault, repair in (("shop:", "shop:v1:"), ("{owner_id}", "{owner_id}:{page}")):
        text = text.replace(fault, repair)
        project.write({"carts.py": text})
        project.keylint(status=0)
    project.write({"carts.py": text.replace(":carts:", ":tills:")})
    project.keylint(status=1)


def test_prune_drops_what_is_fixed_and_accepts_nothing(project: Project) -> None:
    project.write({f"{name}.py": shop.cached(name, faulty=True) for name in ("carts", "lists")})
    project.keylint("baseline", status=0)
    project.write({"carts.py": shop.cached("carts")})
    assert "--prune" in project.keylint(status=0).stdout
    project.write({"notes.py": shop.cached("notes", faulty=True)})
    project.keylint("baseline", "--prune", status=0)
    assert [each["file"] for each in json.loads((project.root / BASELINE).read_text())["findings"]] == [
        "lists.py"
    ]
    project.keylint(status=1)


def test_code_that_cannot_be_read_keeps_its_entries(project: Project) -> None:
    files = {
        "orders.py": shop.ORDERS.replace("dumps(rows)", 'dumps({"rows": rows})'),
        "keys.py": shop.BROKEN_KEYS,
    }
    project.write(files)
    project.keylint("baseline", status=0)
    project.keylint("lock", status=0)
    before = contents(project)
    project.write({"orders.py": shop.UNREADABLE})
    assert project.json("check", status=3)["summary"]["fixed"] == []
    for command in ("baseline --prune", "lock"):
        assert "could not be analysed" in project.keylint(*command.split(), status=0).stdout
    project.write(files)
    assert contents(project) == before


def test_two_branches_that_prune_merge_cleanly(project: Project) -> None:
    names = [f"kind{n}" for n in range(6)]
    project.write({f"{name}.py": shop.cached(name, faulty=True) for name in names})
    project.keylint("baseline", status=0)
    start = project.commit()
    for name in (names[1], names[-1]):
        project.git("switch", "--quiet", "--create", name, start)
        project.write({f"{name}.py": shop.cached(name)})
        project.keylint("baseline", "--prune", status=0)
        project.commit()
    project.git("merge", "--quiet", "--no-edit", names[1])
    summary = project.json("check", status=0)["summary"]
    assert (summary["baselined"], summary["fixed"]) == (4, [])


@pytest.mark.parametrize(
    ("comment", "line", "rules"),
    [
        ("keylint: ignore[missing-param] one page", "    hit = ", []),
        ("keylint: ignore[missing-param] one page", "    key = ", []),
        ("keylint: ignore[missing-param]", "    key = ", ["invalid-suppression", "missing-param"]),
        ("keylint: ignore[missing-parm] one page", "    key = ", ["invalid-suppression", "missing-param"]),
        ("keylint: ingore[missing-param] one page", "    key = ", ["invalid-suppression", "missing-param"]),
        ("keylint: ignore[missing-param, short-hash] one page", "    key = ", ["unused-suppression"]),
        (
            "keylint: ignore[missing-param] one page",
            "    return rows",
            ["missing-param", "unused-suppression"],
        ),
    ],
)
def test_suppressions(project: Project, comment: str, line: str, rules: list[str]) -> None:
    project.write({"carts.py": shop.cached("carts", faulty=True).replace(line, f"    # {comment}\n{line}")})
    assert (
        sorted(each["rule"] for each in project.json("check", status=int(bool(rules)))["findings"]) == rules
    )


def test_the_lock_blocks_a_new_shape_under_an_old_version(project: Project) -> None:
    project.write({"carts.py": storing("carts", '"rows": rows')})
    assert "records 1 stored shape" in project.keylint("lock", status=0).stdout
    project.keylint(status=0)
    reshaped = storing("carts", '"items": rows')
    project.write({"carts.py": reshaped})
    assert "error[stale-version]" in project.keylint(status=1).stdout
    assert "--compatible" in project.keylint("lock", status=2).stderr

    project.write({"carts.py": reshaped.replace(":v1:", ":v2:")})
    assert "warning[stale-version]" in project.keylint(status=1).stdout
    project.keylint("lock", status=0)
    project.write({"carts.py": storing("carts", '"items": rows, "more": 0').replace(":v1:", ":v2:")})
    project.keylint("lock", "--compatible", status=0)
    project.keylint(status=0)


@pytest.mark.parametrize("command", WRITTEN_BY)
@pytest.mark.parametrize(
    ("text", "said"),
    [
        (b"", "it is empty"),
        (b'{"version": 1, "fin', "not valid JSON"),
        (b'{\n<<<<<<< HEAD\n"version": 1}', "merge conflict"),
        (b"[]", ":1:1: "),
        (b'{"version": 2, "novelty": 1}', "upgrade keylint"),
    ],
    ids=["empty", "cut", "conflict", "wrong", "newer"],
)
def test_a_corrupt_or_newer_file_is_named_and_kept(
    project: Project, command: str, text: bytes, said: str
) -> None:
    name = WRITTEN_BY[command]
    project.write({**shop.CLEAN, name: text})
    complaint = project.keylint("check", status=2).stderr
    assert name in complaint and said in complaint
    assert name in project.keylint(command, status=2).stderr
    assert (project.root / name).read_bytes() == text


def test_stored_files_saved_with_a_bom_and_crlf_read_the_same(project: Project) -> None:
    project.write({**shop.BROKEN, "carts.py": storing("carts", '"rows": rows')})
    for command in WRITTEN_BY:
        project.keylint(command, status=0)
    before = project.keylint(status=0).stdout
    for name in WRITTEN_BY.values():
        project.write({name: b"\xef\xbb\xbf" + (project.root / name).read_bytes().replace(b"\n", b"\r\n")})
    assert project.keylint(status=0).stdout == before


@pytest.mark.parametrize("command", ["init", "baseline", "lock", "check -o report.txt"])
def test_a_write_that_is_cut_short_changes_nothing(project: Project, command: str) -> None:
    project.write({"carts.py": storing("carts", '"rows": rows')})
    if command != "init":
        project.keylint(*command.split(), status=0)
    project.write({**shop.BROKEN, "lists.py": storing("lists", '"rows": rows')})
    project.git("add", "--all")
    before = contents(project)
    done = subprocess.run(
        [KEYLINT, *command.split()],
        cwd=project.root,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
    )
    assert done.returncode == 2 and "File too large" in done.stderr
    assert contents(project) == before


@pytest.mark.parametrize("arguments", ["check", "keys", "explain", "--help", "generate man", "lsp"])
def test_lost_output_is_an_error(project: Project, arguments: str) -> None:
    project.write(shop.CLEAN)
    reader, writer = os.pipe()
    os.close(reader)
    for sink, cause in ((writer, b"Broken pipe"), (os.open("/dev/full", os.O_WRONLY), b"No space left")):
        done = subprocess.run(
            [KEYLINT, *arguments.split()],
            cwd=project.root,
            input=b"Content-Length: 0\r\n\r\n",
            stdout=sink,
            stderr=subprocess.PIPE,
        )
        os.close(sink)
        assert done.returncode == 2 and cause in done.stderr


def test_a_report_that_cannot_be_written_fails_a_clean_run(project: Project) -> None:
    project.write(shop.CLEAN)
    assert "No space left" in project.keylint("--report", "sarif=/dev/full", status=2).stderr
    assert "cannot write no/such/file" in project.keylint("-o", "no/such/file", status=2).stderr
