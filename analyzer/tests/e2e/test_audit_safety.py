"""`keylint audit` only reads, logs in safely, and never passes on a server that it could not read whole."""

import re
import socket
import subprocess
import time
from collections.abc import Callable
from io import BufferedIOBase
from pathlib import Path

import pytest
from harness import KEYLINT, LOOPBACK, Project, Server, free_port, serve
from live import (
    call,
    decode,
    encode,
    make_certificate,
    orders,
    pipeline,
    redis_with,
    refusal,
    scripted,
    store,
    wait_until,
    write_shop,
)

PASSWORD = "s3cr@t/word"


@pytest.fixture(autouse=True)
def shop(project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("KEYLINT_PASSWORD", raising=False)
    write_shop(project)


def as_user(server: Server, login: str) -> str:
    return server.url.replace("://", f"://{login}@")


def commands_seen(server: Server) -> set[str]:
    """Refused ones too."""
    return set(re.findall(r"cmdstat_([^:]+):", call(server, "INFO", "commandstats").decode()))


def test_a_read_only_user_is_enough_and_idle_times_stay(
    project: Project, redis: Server, monkeypatch: pytest.MonkeyPatch
) -> None:
    store(redis, ["model"])
    dump = call(redis, "DUMP", "model")
    call(redis, "DEL", "model")
    pipeline(redis, (["RESTORE", key, 3_000_000, dump, "IDLETIME", 5000] for key in orders()))
    call(redis, "ACL", "SETUSER", "auditor", "on", f">{PASSWORD}", "~*", "+@read", "-keys")
    call(redis, "CONFIG", "RESETSTAT")
    monkeypatch.setenv("KEYLINT_PASSWORD", PASSWORD)
    assert project.json("audit", as_user(redis, "auditor"), status=0)["audit"]["keys"] == 120
    expected = {"auth", "hello", "info", "scan", "memory|usage", "pttl", "type", "config|resetstat"}
    assert commands_seen(redis) == expected
    assert min(pipeline(redis, (["OBJECT", "IDLETIME", key] for key in orders()))) >= 5000


def test_logins(project: Project, redis: Server) -> None:
    store(redis, orders())
    call(redis, "ACL", "SETUSER", "narrow", "on", f">{PASSWORD}", "~t:1:*", "+@read")
    assert "refused the login" in refusal(project, as_user(redis, f":{PASSWORD}"))
    call(redis, "CONFIG", "SET", "requirepass", PASSWORD)
    for login in (f":{PASSWORD}", "default:s3cr%40t%2Fword", PASSWORD):
        done = project.keylint("audit", as_user(redis, login), "--report", "sarif=out", status=0)
        assert "s3cr" not in done.stdout + done.stderr + (project.root / "out").read_text()
    for url, cause in [
        (redis.url, "needs a login; set KEYLINT_PASSWORD"),
        (as_user(redis, ":s3cr-wrong"), "refused the login: WRONGPASS"),
        (as_user(redis, f"narrow:{PASSWORD}"), "may not run MEMORY USAGE"),
    ]:
        message = refusal(project, url)
        assert cause in message and "s3cr" not in message


def test_a_server_that_echoes_the_password(project: Project, tmp_path: Path) -> None:
    with redis_with(tmp_path, "--rename-command", "AUTH", "") as server:
        message = refusal(project, as_user(server, f":{PASSWORD}"))
    assert "refused the login" in message and "s3cr" not in message


def test_wrong_usage_quotes_no_url(project: Project, redis: Server) -> None:
    url = as_user(redis, ":s3cret")
    for arguments, cause in [
        ([], "usage: keylint audit URL"),
        ([url.replace("redis", "http")], "a URL starts with"),
        ([f"{url}x"], "port is not a number"),
        ([url, url.replace("redis", "memcached")], "all Redis or all memcached"),
        ([url, "--tls-ca", "ca.crt"], "need a URL with TLS"),
        ([url, "--sample", "0"], "not a percentage"),
        ([url, "--rate", "fast"], "not a number"),
    ]:
        message = refusal(project, *arguments)
        assert cause in message and "s3cret" not in message
    assert "s3cret" not in project.keylint(url, status=2).stderr


def test_a_unix_socket(project: Project, tmp_path_factory: pytest.TempPathFactory) -> None:
    folder = tmp_path_factory.mktemp("s")
    with redis_with(folder, "--unixsocket", folder / "a b") as server:
        store(server, orders())
        assert project.json("audit", f"redis+unix://{folder}/a%20b?db=0", status=0)["audit"]["keys"] == 120


def test_tls(project: Project, tmp_path: Path) -> None:
    certificate, key = make_certificate(tmp_path, "server", "DNS:localhost")
    client, client_key = make_certificate(tmp_path, "client", "DNS:client.invalid")
    port = free_port()
    files: list[str | Path] = [
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-ca-cert-file",
        client,
    ]
    with redis_with(tmp_path, "--tls-port", str(port), *files) as plain:
        store(plain, orders(3000))
        url = f"rediss://localhost:{port}"
        trust: list[str | Path] = ["--tls-ca", certificate]
        identity: list[str | Path] = ["--tls-cert", client, "--tls-key", client_key]
        assert project.json("audit", url, *trust, *identity, status=0)["audit"]["keys"] == 3000
        assert "not trusted" in refusal(project, url, *identity)
        assert f"not for {LOOPBACK}" in refusal(project, f"rediss://{LOOPBACK}:{port}", *trust, *identity)
        assert "--tls-cert" in refusal(project, url, *trust)
        assert "holds no key for" in refusal(project, url, *trust, "--tls-cert", client, "--tls-key", key)
        assert "No such file" in refusal(project, url, "--tls-ca", "absent.crt")
        assert re.search("need TLS|not in Redis's protocol", refusal(project, f"redis://localhost:{port}"))
        assert "handshake failed" in refusal(
            project, f"rediss://localhost:{plain.port}", *trust, "--timeout=1"
        )


def test_openssl_is_not_loaded_at_the_start() -> None:
    libraries = subprocess.check_output(["ldd", KEYLINT], text=True)
    assert "libc.so" in libraries and "libssl" not in libraries and "libcrypto" not in libraries


def test_the_rate_is_a_limit(project: Project, redis: Server) -> None:
    store(redis, orders(600))
    started = time.monotonic()
    assert project.json("audit", redis.url, "--rate", "1000", status=0)["audit"]["keys"] == 600
    assert time.monotonic() - started > 0.5


def test_a_server_that_is_down_silent_or_something_else(
    project: Project, memcached: Server, tmp_path: Path
) -> None:
    with socket.socket() as unused:
        unused.bind((LOOPBACK, 0))
        url = f"redis://{LOOPBACK}:{unused.getsockname()[1]}"
        assert "cannot connect: Connection refused" in refusal(project, url)
        unused.listen()
        assert "no answer in 1 s" in refusal(project, url, "--timeout", "1")
    assert "not in Redis's protocol" in refusal(project, memcached.url.replace("memcached", "redis"))
    (tmp_path / "sentinel.conf").touch()
    with serve(
        "redis", ["redis-server", "sentinel.conf", "--sentinel", "--bind", LOOPBACK, "--port"], tmp_path
    ) as server:
        assert "Sentinel" in refusal(project, server.url)
        assert "not in memcached's" in refusal(project, server.url.replace("redis", "memcached"))


def test_a_server_that_is_full(project: Project) -> None:
    def talk(connection: socket.socket, requests: BufferedIOBase) -> None:
        decode(requests)
        connection.sendall(b"-ERR max number of clients reached\r\n")

    with scripted("redis", talk) as server:
        assert "max number of clients" in refusal(project, server.url)


def test_a_connection_that_is_cut_in_mid_scan(project: Project, redis: Server) -> None:
    store(redis, orders(5000))
    command = [str(KEYLINT), "audit", redis.url, "--rate", "20"]
    with subprocess.Popen(
        command, cwd=project.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as audit:
        wait_until(lambda: "pttl" in commands_seen(redis))
        call(redis, "CLIENT", "KILL", "TYPE", "normal")
        out, err = audit.communicate()
    assert (audit.returncode, out) == (2, "") and "the connection was lost" in err


def redis_that_lists(*pages: object) -> Callable[[socket.socket, BufferedIOBase], None]:
    """Its cursors count from 0. A key that ends in `gone` or `going` expires as it is asked about."""

    def talk(connection: socket.socket, requests: BufferedIOBase) -> None:
        while True:
            command, *words = decode(requests)
            if command == b"SCAN":
                reply = encode(pages[int(words[0])])
            elif command == b"MEMORY":
                reply = encode(None if words[1].endswith(b"gone") else 100)
            elif command == b"PTTL":
                reply = encode(-2 if words[0].endswith((b"gone", b"going")) else 5000)
            else:
                reply = b"+string\r\n" if command == b"TYPE" else b"-ERR unknown command\r\n"
            connection.sendall(reply)

    return talk


def test_repeated_and_expiring_keys(project: Project) -> None:
    first, second = orders(2)
    pages = [["1", [first, first, "old:gone"]], ["2", []], ["0", [second, first, "old:going"]]]
    with scripted("redis", redis_that_lists(*pages)) as server:
        report = project.json("audit", server.url, status=0)
    assert (report["findings"], report["audit"]["keys"], report["audit"]["bytes"]) == ([], 2, 200)


@pytest.mark.parametrize("page", [["1", []], ["x", []], ["0"], ["0", [7]], 7, None], ids=str)
def test_a_scan_that_makes_no_sense(project: Project, page: object) -> None:
    with scripted("redis", redis_that_lists(["1", orders(1)], page)) as server:
        assert "answer to SCAN makes no sense" in refusal(project, server.url)
