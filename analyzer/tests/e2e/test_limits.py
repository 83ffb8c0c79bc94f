"""Input past a limit gets an answer that names the cause, and the other files are still reported."""

import os
import resource
from collections.abc import Iterator
from typing import Any

import pytest
import shop
from harness import Project, unprivileged

DEPTH = 100_000
# A function of `tenant_id` and `flags` that builds `key` with BODY and reads it.
FUNCTIONS = {
    "c": "#include <string.h>\n#include <hiredis/hiredis.h>\n"
    "void f(redisContext *redis, char *tenant_id, int *flags) {\n"
    '    char key[999] = "k:";\n    BODY\n    redisCommand(redis, "GET %s", key);\n}\n',
    "py": "import redis\nr = redis.Redis()\n"
    "def f(tenant_id, flags):\n    key = 'k:'\n    BODY\n    r.get(key)\n",
    "php": "<?php\nfunction f(Redis $r, $tenant_id, $flags) {\n"
    "    $key = 'k:';\n    BODY\n    $r->get($key);\n}\n",
    "go": 'package p\nimport "github.com/redis/go-redis/v9"\n'
    "func f(r *redis.Client, tenant_id string, flags []bool) {\n"
    '    key := "k:"\n    BODY\n    r.Get(nil, key)\n}\n',
    "ts": "import Redis from 'ioredis';\nconst r = new Redis();\n"
    "function f(tenant_id, flags) {\n    let key = 'k:';\n    BODY\n    r.get(key);\n}\n",
}
APPEND = {
    "c": "strcat(key, %s);",
    "py": "key += %s",
    "php": "$key .= %s;",
    "go": "key += %s",
    "ts": "key += %s;",
}
IF = {"py": "if flags[%d]: %s", "php": "if ($flags[%d]) { %s }"}


def appends_tenant(extension: str) -> str:
    return APPEND[extension] % ("$tenant_id" if extension == "php" else "tenant_id")


def write_function(project: Project, extension: str, *statements: str, more: str = "") -> None:
    project.write(
        {f"hard.{extension}": FUNCTIONS[extension].replace("BODY", "\n    ".join(statements)) + more}
    )


@pytest.fixture(autouse=True)
def within_memory() -> Iterator[None]:
    yield
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 4 << 20


def findings_beside_a_fault(project: Project) -> list[Any]:
    """Those outside an ordinary file, whose own fault must be reported."""
    project.write({"ordinary.py": shop.cached("orders", faulty=True)})
    found = project.json("check", status=1)["findings"]
    assert "missing-param" in [f["rule"] for f in found if f["file"] == "ordinary.py"]
    return [f for f in found if f["file"] != "ordinary.py"]


def why_unread(project: Project) -> str:
    return "\n".join(f["message"] for f in findings_beside_a_fault(project) if f["rule"] == "not-analysed")


def keys_of(project: Project, extension: str) -> list[str]:
    return [o["key"] for o in project.json("keys", f"hard.{extension}", status=0)["operations"]]


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("extension", FUNCTIONS)
def test_nested_brackets(project: Project, extension: str, closed: bool) -> None:
    write_function(project, extension, APPEND[extension] % ("(" * DEPTH + '"a"' + ")" * DEPTH * closed))
    assert why_unread(project)


@pytest.mark.parametrize("extension", ["py", "php", "go", "ts"])
def test_a_chain_of_operators_is_nesting_too(project: Project, extension: str) -> None:
    operator = " .\n" if extension == "php" else " +\n"
    write_function(project, extension, APPEND[extension] % f"({operator.join(['1'] * DEPTH)})")
    assert "nested more than" in why_unread(project)


@pytest.mark.parametrize("has_cache_code", [True, False])
def test_a_file_of_100_megabytes(project: Project, has_cache_code: bool) -> None:
    padding = b"x = 1" + b" " * 9_994 + b"\n"
    project.write({"huge.py": padding * 10_000 + shop.ORDERS.encode() * has_cache_code})
    assert ("larger than the limit" in why_unread(project)) == has_cache_code


@pytest.mark.parametrize("extension", FUNCTIONS)
def test_forty_branches_in_one_key(project: Project, extension: str) -> None:
    branch = IF.get(extension, "if (flags[%d]) { %s }")
    branches = [branch % (n, APPEND[extension] % f'":part{n}"') for n in range(40)]
    write_function(project, extension, appends_tenant(extension), *branches)
    keys = keys_of(project, extension)
    assert 0 < len(keys) <= 64 and all(key.startswith("k:{tenant_id}") for key in keys)
    assert not {"not-analysed", "missing-tenant"} & {f["rule"] for f in findings_beside_a_fault(project)}


RECURSION = {
    "c": "char *odd(char *s, int n);\nchar *even(char *s, int n) { return n ? odd(s, n - 1) : s; }\n"
    'char *odd(char *s, int n) { return even(strcat(s, ":x"), n - 1); }\n',
    "py": "def even(s, n): return odd(s, n - 1) if n else s\ndef odd(s, n): return even(s + ':x', n - 1)\n",
    "php": "function even($s, $n) { return $n ? odd($s, $n - 1) : $s; }\n"
    "function odd($s, $n) { return even($s . ':x', $n - 1); }\n",
    "go": "func even(s string, n int) string { if n == 0 { return s }; return odd(s, n-1) }\n"
    'func odd(s string, n int) string { return even(s+":x", n-1) }\n',
    "ts": "function even(s, n) { return n ? odd(s, n - 1) : s; }\n"
    "function odd(s, n) { return even(s + ':x', n - 1); }\n",
}


@pytest.mark.parametrize("extension", FUNCTIONS)
def test_mutual_recursion(project: Project, extension: str) -> None:
    call = "even($tenant_id, $flags[0])" if extension == "php" else "even(tenant_id, flags[0])"
    declaration = ["char *even(char *s, int n);"] * (extension == "c")
    write_function(project, extension, *declaration, APPEND[extension] % call, more=RECURSION[extension])
    keys = keys_of(project, extension)
    assert keys and all(key.startswith("k:") for key in keys)
    assert not why_unread(project)


@pytest.mark.parametrize(
    "link",
    ["def gN(s): return gM(s)", "def gN(s): return gM(s) + gM(s)", "def gN(s): return gM(s) or gM(s + 'x')"],
    ids=["deep", "doubling", "forking"],
)
def test_a_long_chain_of_builders(project: Project, link: str) -> None:
    chain = [link.replace("N", str(n)).replace("M", str(n + 1)) for n in range(2000)]
    write_function(
        project, "py", "key += g0(tenant_id)", more="\n".join([*chain, "def g2000(s): return s\n"])
    )
    keys = keys_of(project, "py")
    assert keys and all("{tenant_id}" in key or "{?}" in key for key in keys)
    findings_beside_a_fault(project)


def test_links_that_loop_and_pipes_are_passed_over(project: Project) -> None:
    (project.root / "folder").mkdir()
    for name, target in {"folder/up": "..", "self.py": "self.py", "a.c": "b.c", "b.c": "a.c"}.items():
        (project.root / name).symlink_to(target)
    for name in ("pipe.py", "package.json", "go.mod"):
        os.mkfifo(project.root / name)
    (project.root / "to_pipe.js").symlink_to("pipe.py")
    project.write({"user.py": "import pipe, self\n" + shop.cached("carts")})
    assert findings_beside_a_fault(project) == []


@pytest.mark.parametrize(
    "name", ["keylint.json", "keylint-baseline.json", "keylint.lock", "compile_commands.json"]
)
def test_a_pipe_in_place_of_a_stored_file_does_not_block(project: Project, name: str) -> None:
    write_function(project, "c", appends_tenant("c"))
    os.mkfifo(project.root / name)
    done = project.keylint()
    assert done.returncode != 2 or name in done.stderr


@pytest.mark.parametrize("name", ["secret", "secret/carts.py"])
def test_what_cannot_be_read_does_not_pass(project: Project, name: str) -> None:
    project.write({**shop.CLEAN, "secret/carts.py": shop.cached("carts")})
    (project.root / name).chmod(0)
    done = unprivileged(cwd=project.root)
    (project.root / name).chmod(0o700)
    assert done.returncode == 3 and name in done.stdout and "Permission denied" in done.stdout
