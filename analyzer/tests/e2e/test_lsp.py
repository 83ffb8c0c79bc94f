"""What an editor sees of `keylint lsp`."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
import shop
from harness import KEYLINT, TIMEOUT_SECONDS, Project
from lsp_client import Editor, connect, frame, offset_of, text_in

FAULTY = shop.cached("carts", faulty=True)
WATCHES = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
CREATED, CHANGED, DELETED = 1, 2, 3


@pytest.fixture
def editor(project: Project) -> Iterator[Editor]:
    project.write(shop.CLEAN)
    with connect(project.root, "--stdio") as connected:
        connected.initialize()
        yield connected


def test_neovim_shows_fixes_and_suppresses(project: Project, home: Path) -> None:
    project.write(shop.CLEAN)
    script = Path(__file__).with_name("neovim.lua")
    variables = {"KEYLINT": str(KEYLINT), "SCRIPT": str(script), "XDG_STATE_HOME": str(home)}
    done = subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "-c", "lua dofile(vim.env.SCRIPT)", "-c", "cquit"],
        cwd=project.root,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )
    assert done.returncode == 0, done.stderr
    assert (
        "    # keylint: ignore[missing-param] one status is ever cached\n"
        in (project.root / "orders.py").read_text()
    )
    project.keylint(status=0)


def test_an_unsaved_builder_breaks_its_open_caller(editor: Editor) -> None:
    editor.open("orders.py")
    editor.open("keys.py")
    assert editor.rules("orders.py") == editor.rules("keys.py") == []

    editor.change("keys.py", shop.BROKEN_KEYS)
    [found] = editor.diagnostics("orders.py")
    assert (found["code"], found["severity"], found["source"]) == ("missing-param", 1, "keylint")
    assert "`status`" in found["message"]
    steps = [step["location"] for step in found["relatedInformation"]]
    assert "status" in [
        text_in(shop.ORDERS, step["range"]) for step in steps if step["uri"] == editor.uri("orders.py")
    ]
    [at_builder] = editor.diagnostics("keys.py")
    assert at_builder["message"].startswith("at orders.py:") and at_builder["range"]["start"]["line"] == 1
    assert editor.published[editor.uri("keys.py")]["version"] == editor.version

    editor.tell("didClose", "keys.py")
    assert editor.rules("orders.py") == editor.rules("keys.py") == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("filler", ["é😀", "\0", "\ud800"], ids=["astral", "nul", "half-pair"])
def test_columns_count_utf16_in_a_file_never_saved(editor: Editor, newline: str, filler: str) -> None:
    name = "new folder/naïve #1.py"
    text = re.sub(r"(?m)^    (hit =|r\.setex)", lambda found: f'    _ = "{filler}"; {found[1]}', FAULTY)
    editor.open(name, text.replace("\n", newline))
    [found] = editor.diagnostics(name)
    spelt = text_in(text.replace("\ud800", "?"), found["range"])
    assert spelt in ("r.get", "r.setex")


def test_hover_shows_the_template(editor: Editor) -> None:
    editor.open("orders.py")
    editor.open("keys.py")
    line = shop.ORDERS.splitlines().index("    hit = r.get(key)")
    hover = editor.hover("orders.py", line, 13)
    assert hover["contents"]["kind"] == "plaintext"
    assert hover["contents"]["value"].startswith("shop:{tenant_id}:orders:v1:{customer_id}:{status}\n")
    assert "ttl: 5m" in hover["contents"]["value"]
    assert editor.hover("keys.py", 1, 20)["contents"] == hover["contents"]
    assert editor.hover("orders.py", 0, 0) is editor.hover("orders.py", 10**9, -1) is None
    assert editor.hover("unopened.py", 0, 0) is None


SUPPRESSIBLE = {
    "tabs.py": "import redis\r\nr = redis.Redis()\r\ndef f():\r\n\treturn r.keys('a:*')\r\n",
    "continued.py": "import redis\nr = redis.Redis()\ndef f():\n    return \\\n        r.keys('a:*')\n",
    "page.php": "<?php function f(Redis $r) { ?>\n<p>\n<?= count($r->keys('a:*')) ?>\n<?php }\n",
    "plain.ts": "import Redis from 'ioredis';\nexport const f = (r: Redis) =>\n  r.keys('a:*');\n",
    "plain.c": '#include <hiredis/hiredis.h>\nvoid f(redisContext *c) {\n redisCommand(c, "KEYS a:*");\n}\n',
}


@pytest.mark.parametrize("name", SUPPRESSIBLE)
def test_the_action_suppresses_and_asks_for_the_reason(editor: Editor, name: str) -> None:
    text = SUPPRESSIBLE[name]
    editor.open(name, text)
    [found] = [each for each in editor.diagnostics(name) if each["code"] == "keys-command"]
    assert editor.actions(name, found["range"], only=["source.organizeImports"]) == []
    [action] = [each for each in editor.actions(name, found["range"]) if each["diagnostics"] == [found]]
    [edit] = action["edit"]["changes"][editor.uri(name)]
    at = offset_of(text, edit["range"]["start"])
    others = set(editor.rules(name)) - {"keys-command"}

    edited = text[:at] + edit["newText"] + text[at:]
    assert edited.count("\r\n") in (0, edited.count("\n"))
    editor.change(name, edited)
    assert set(editor.rules(name)) == others | {"invalid-suppression"}
    editor.change(name, edited.replace("TODO: say why this is safe", "ten keys at most"))
    assert set(editor.rules(name)) == others


def test_the_baseline_hides_only_what_it_accepts(editor: Editor, project: Project) -> None:
    project.write({"carts.py": FAULTY})
    editor.open("carts.py")
    assert editor.rules("carts.py") == ["missing-param"]
    project.keylint("baseline", status=0)
    editor.change("carts.py", "\n\n" + FAULTY)
    assert editor.rules("carts.py") == []
    editor.change("carts.py", FAULTY.replace("page", "page, sort"))
    assert editor.rules("carts.py") == ["missing-param"]


def test_a_changed_configuration_applies_and_a_broken_one_shows(editor: Editor, project: Project) -> None:
    editor.open("carts.py", FAULTY)
    for settings, severities in [
        ({"rules": {"missing-param": "note"}}, [3]),
        ({"exclude": ["carts.py"]}, []),
    ]:
        project.write({"keylint.json": json.dumps(settings)})
        assert [each["severity"] for each in editor.diagnostics("carts.py")] == severities
    for name in ("keylint.json", "keylint-baseline.json", "keylint.lock"):
        project.write({name: "{"})
        editor.change("carts.py", FAULTY)
        [found] = editor.diagnostics("carts.py")
        assert "not checked" in found["message"] and f"{name}:1:" in found["message"]
        assert editor.actions("carts.py", found["range"]) == []
        (project.root / name).unlink()
        editor.change("carts.py", FAULTY)
        assert editor.rules("carts.py") == ["missing-param"]


def test_a_save_looks_at_the_disk_when_the_editor_does_not(editor: Editor, project: Project) -> None:
    editor.open("orders.py")
    assert editor.rules("orders.py") == []
    project.write({"keys.py": shop.BROKEN_KEYS})
    editor.tell("didSave", "orders.py")
    assert editor.rules("orders.py") == ["missing-param"]


def test_changes_on_disk_that_the_editor_reports(project: Project) -> None:
    project.write({"keys.py": shop.BROKEN_KEYS})
    with connect(project.root) as editor:

        def callers_after(kind: int, *names: str) -> int:
            changes = [{"uri": editor.uri(name), "type": kind} for name in names]
            editor.send(method="workspace/didChangeWatchedFiles", params={"changes": changes})
            return len({each["message"].split(":")[0] for each in editor.diagnostics("keys.py")})

        editor.initialize(WATCHES)
        editor.open("keys.py")
        assert editor.rules("keys.py") == []
        [asked] = editor.asked
        editor.send(id=asked["id"], result=None)
        project.write({"app/orders.py": shop.ORDERS})
        assert callers_after(CREATED, "app") == 1
        project.write({"app/orders.py": ""})
        assert callers_after(CHANGED, "app/orders.py") == 0
        project.write({"app/orders.py": shop.ORDERS})
        assert callers_after(CHANGED, "app/orders.py", *(f"other{n}.py" for n in range(40))) == 1
        shutil.rmtree(project.root / "app")
        assert callers_after(DELETED, "app") == 0


def test_each_folder_is_its_own_project(editor: Editor, project: Project, tmp_path: Path) -> None:
    other = Project(tmp_path / "other")
    other.write({"keylint.json": '{"rules": {"missing-param": "warning"}}', "carts.py": FAULTY})
    (tmp_path / "link").symlink_to(other.root)
    project.write({"tests/test_carts.py": FAULTY})
    outside = str(tmp_path / "link/carts.py")
    for name in (outside, "tests/test_carts.py"):
        editor.open(name)
        assert editor.rules(name) == []

    added = [{"uri": (tmp_path / "link").as_uri(), "name": "other"}]
    editor.send(
        method="workspace/didChangeWorkspaceFolders", params={"event": {"added": added, "removed": []}}
    )
    [found] = editor.diagnostics(outside)
    assert found["severity"] == 2
    assert {step["location"]["uri"] for step in found["relatedInformation"]} == {editor.uri(outside)}


def test_malformed_messages_are_refused_and_the_session_goes_on(project: Project) -> None:
    with connect(project.root) as editor:

        def code_for(body: bytes) -> int:
            editor.write(frame(body))
            return int(editor.reply()["error"]["code"])

        assert code_for(b'{"id": 1, "method": "textDocument/hover"}') == -32002
        editor.initialize()
        for body in (b"", b"{", b"\xff\xfe", b"[" * 100_000, b"{} {}"):
            assert code_for(body) == -32700
        for body in (
            b"[]",
            b"7",
            b'{"id": 1}',
            b'{"id": {}, "method": "shutdown"}',
            b'{"id": 1, "method": "initialize"}',
        ):
            assert code_for(body) == -32600
        assert code_for(b'{"id": 1, "method": "textDocument/rename"}') == -32601
        assert code_for(b'{"id": 1, "method": "textDocument/hover", "params": [1]}') == -32602

        uris = [
            7,
            "untitled:1",
            "file:///%00.py",
            "file:///%",
            "file://elsewhere/a.py",
            editor.uri("."),
            "file:///",
        ]
        for event in ("didOpen", "didChange", "didSave", "didClose", "unknown"):
            editor.send(method=f"textDocument/{event}", params=None)
            for uri in uris:
                editor.tell(event, "", {"uri": uri, "text": FAULTY}, contentChanges=[None, {"text": 1}])
        body = json.dumps({"method": "$/cancelRequest"}).encode()
        for byte in b"content-type: a\r\n" + frame(body).lower():
            editor.write(bytes([byte]))
        editor.open("carts.py", FAULTY)
        assert editor.rules("carts.py") == ["missing-param"]


@pytest.mark.parametrize(
    ("stream", "status", "said"),
    [
        (b"", 1, ""),
        (frame(b'{"method": "exit"}'), 1, ""),
        (b"Content-Length: 10\r\n\r\n{", 1, ""),
        (b"Content-Length: -1\r\n\r\n", 2, "not a number"),
        (b"Content-Length: 99999999999999999999999\r\n\r\n", 2, "limit of 128 MiB"),
        (b"Accept: all\r\n\r\n{}", 2, "no Content-Length"),
        (b"x" * 5000, 2, "headers do not end"),
    ],
    ids=range(7),
)
def test_the_end_of_a_stream(project: Project, stream: bytes, status: int, said: str) -> None:
    done = subprocess.run([KEYLINT, "lsp"], cwd=project.root, input=stream, capture_output=True)
    assert (done.returncode, done.stdout) == (status, b"") and said in done.stderr.decode()


@pytest.mark.skipif(b"__asan_init" in KEYLINT.read_bytes(), reason="AddressSanitizer holds freed memory back")
def test_memory_is_flat_over_a_thousand_edits(project: Project) -> None:
    project.write(shop.CLEAN)
    with connect(project.root, "--jobs", "1") as editor:

        def kibibytes_after(edits: range) -> int:
            for n in edits:
                text = shop.BROKEN_KEYS if n % 2 else shop.KEYS
                editor.change("keys.py", text.replace("orders:", f"orders{n}:") + f"name{n} = {n}\n" * 100)
                assert editor.rules("orders.py") == ["missing-param"] * (n % 2)
            return int(
                re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{editor.process.pid}/status").read_text())[0]
            )

        editor.initialize()
        editor.open("orders.py")
        editor.open("keys.py")
        settled = kibibytes_after(range(100))
        assert kibibytes_after(range(100, 1100)) - settled < 1024
