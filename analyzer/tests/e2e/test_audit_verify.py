"""`keylint audit --verify` holds the hottest values against the team's own command."""

import shlex

import pytest
from harness import Project, Server
from live import ORDER_LINE, call, only, orders, pipeline, refusal, store, write_shop


@pytest.fixture(autouse=True)
def shop(project: Project, redis: Server) -> None:
    write_shop(project)
    store(redis, orders(20))


def script(text: str) -> str:
    return shlex.join(["sh", "-c", text])


def test_one_stale_value_blocks_unless_it_is_tolerated(project: Project, redis: Server) -> None:
    call(redis, "INCR", "t:1:visits:9")
    pipeline(redis, [["HSET", "t:1:profile:1", "a", "b"], ["EXPIRE", "t:1:profile:1", 3000]])
    audit = project.json("audit", redis.url, "--verify", "echo value", status=0)["audit"]
    assert (audit["verified"], audit["differing"]) == (20, 0)

    store(redis, ["t:3:orders:v3:3"], "outdated")
    report = project.json("audit", redis.url, "--verify", "printf value", status=1)
    finding = only(report, "stale-value")
    assert "1 of the 20 hottest" in finding["message"] and finding["line"] == ORDER_LINE
    assert "outdated" not in str(report) and "t:3:" not in str(report)
    assert (
        "t:3:orders:v3:3"
        in project.keylint("audit", redis.url, "--verify", "echo value", "--show-keys").stdout
    )
    write_shop(project, audit={"verify_tolerance": 5})
    project.keylint("audit", redis.url, "--verify", "echo value", status=0)


@pytest.mark.parametrize(
    ("policy", "cold", "hot"),
    [
        ("allkeys-lru", ["IDLETIME", "900"], ["IDLETIME", "0"]),
        ("allkeys-lfu", ["FREQ", "5"], ["FREQ", "200"]),
    ],
)
def test_the_hottest_are_chosen(
    project: Project, redis: Server, policy: str, cold: list[str], hot: list[str]
) -> None:
    write_shop(project, audit={"verify_keys": 3})
    call(redis, "CONFIG", "SET", "maxmemory-policy", policy)
    keys = orders(900)
    dump = call(redis, "DUMP", keys[0])
    pipeline(
        redis,
        (
            ["RESTORE", key, 3_000_000, dump, "REPLACE", *(hot if key in keys[500:503] else cold)]
            for key in keys
        ),
    )
    project.keylint("audit", redis.url, "--verify", script("cat >>asked; echo >>asked; echo value"), status=0)
    assert sorted((project.root / "asked").read_text().split()) == sorted(keys[500:503])


def test_keys_are_data_and_the_password_stays(
    project: Project, redis: Server, monkeypatch: pytest.MonkeyPatch
) -> None:
    call(redis, "FLUSHALL")
    for key in (b"t:1:$(touch ran); `touch ran` 'a\" \n", b"t:1:\x00\xff --help"):
        store(redis, [key], key)
    call(redis, "CONFIG", "SET", "requirepass", "word")
    monkeypatch.setenv("KEYLINT_PASSWORD", "word")
    audit = project.json(
        "audit", redis.url, "--verify", script("cat; printenv KEYLINT_PASSWORD; true"), status=0
    )["audit"]
    assert (audit["verified"], audit["differing"]) == (2, 0)
    assert not (project.root / "ran").exists()


def test_skipped_and_changing_keys_are_passed_over(project: Project, redis: Server) -> None:
    command = f"""key=$(cat); case $key in
        t:1:*) exit 77 ;;
        t:2:*) redis-cli -p {redis.port} set $key newer keepttl >/dev/null; echo new ;;
        *) echo value ;;
    esac"""
    audit = project.json("audit", redis.url, "--verify", script(command), status=0)["audit"]
    assert (audit["verified"], audit["differing"]) == (16, 0)
    assert "2 keys that the command skipped, and 2 that changed" in audit["notices"][0]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("./absent", "was not found"),
        (script("cat >&2; exit 1"), "status 1 for a key of `t:{tenant_id}:orders:v3:{order_id}`"),
        (script("exit 77"), "compared nothing"),
        ("sleep 60", "no answer in 1 s"),
        ("cat | cat", "put a pipeline in a script"),
        ("echo $(cat)", "put a pipeline in a script"),
        (" ", "names no program"),
    ],
)
def test_a_command_that_fails_is_no_pass(project: Project, redis: Server, command: str, cause: str) -> None:
    assert cause in refusal(
        project, redis.url, "--verify", command, "--timeout", "1" if "sleep" in command else "60"
    )
