"""`keylint audit` on a real memcached."""

import base64
import socket
from collections.abc import Iterable
from contextlib import AbstractContextManager
from io import BufferedIOBase
from pathlib import Path

import pytest
from harness import LOOPBACK, Project, Server, free_port, serve
from live import family_sizes, found, make_certificate, orders, refusal, scripted, write_shop

SHOP = """\
from pymemcache.client.base import Client

r = Client("cache")

def save_order(tenant_id, order_id, order):
    r.set(f"t:{tenant_id}:orders:v3:{order_id}", order, expire=300)
"""
ORDERS = "t:{tenant_id}:orders:v3:{order_id}"


@pytest.fixture(autouse=True)
def shop(project: Project) -> None:
    write_shop(project, SHOP)


def exchange(server: Server, requests: bytes) -> list[bytes]:
    with server.connect() as connection, connection.makefile("rb") as replies:
        connection.sendall(requests + b"mn\r\n")
        return list(iter(replies.readline, b"MN\r\n"))


def store(server: Server, keys: Iterable[str], value: str = "value", seconds: int = 3000) -> None:
    lines = (
        f"ms {base64.b64encode(key.encode()).decode()} {len(value)} b q T{seconds}\r\n{value}\r\n"
        for key in keys
    )
    assert exchange(server, "".join(lines).encode()) == []


def memcached_with(folder: Path, *options: str) -> AbstractContextManager[Server]:
    return serve("memcached", ["memcached", "-l", LOOPBACK, "-u", "root", *options, "-p"], folder)


def test_each_fault_is_found(project: Project, memcached: Server) -> None:
    store(memcached, orders(1200))
    assert family_sizes(project.json("audit", memcached.url, status=0)) == {ORDERS: 1200}
    assert project.json("audit", memcached.url, "--sample", "10", status=0)["audit"]["keys"] == 120
    store(memcached, ["orders:v3:1", "t:1:orders:v2:1", "blob:\0 é%\r\n"])
    store(memcached, ["t:acme:orders:v3:1"], "x" * 100_000, seconds=0)
    assert found(project.json("audit", memcached.url, status=1)) == {
        ("half-migrated", "orders:v3:{order_id}"),
        ("old-version", "t:{tenant_id}:orders:v2:{order_id}"),
        ("unprefixed-keys", "blob:*"),
        ("unknown-keys", "blob:*"),
        ("no-expiry", ORDERS),
        ("tenant-share", "acme"),
    }


def test_verify_leaves_items_unfetched(project: Project, memcached: Server) -> None:
    store(memcached, [*orders(20), "t:1:x\r\nflush_all\r\n"])
    store(memcached, ["t:1:orders:v3:1"], "stale" * 20_000)
    audit = project.json(
        "audit", memcached.url, "--verify", "echo value", "--ignore", "tenant-share", status=1
    )["audit"]
    assert (audit["verified"], audit["differing"]) == (21, 1)
    assert exchange(memcached, b"mg t:1:orders:v3:1 h u\r\n") == [b"HD h0\r\n"]


def test_a_pool_is_one_cache(project: Project, memcached: Server, tmp_path: Path) -> None:
    with memcached_with(tmp_path) as second:
        store(memcached, orders())
        store(second, ["orders:v3:1"])
        report = project.json("audit", memcached.url, second.url, status=1)
    assert found(report) == {("half-migrated", "orders:v3:{order_id}")}


def test_a_password_goes_only_to_a_server_that_asks(
    project: Project, memcached: Server, tmp_path: Path
) -> None:
    assert project.json("audit", memcached.url.replace("://", "://me:word@"), status=0)["audit"]["keys"] == 0
    (tmp_path / "users").write_text("me:word\n")
    with memcached_with(tmp_path, "-Y", "users") as server:
        project.keylint("audit", server.url.replace("://", "://me:word@"), status=0)
        assert "refused the login" in refusal(project, server.url.replace("://", "://me:wrong@"))
        assert "needs a login" in refusal(project, server.url)


def test_tls(project: Project, tmp_path: Path) -> None:
    certificate, key = make_certificate(tmp_path, "server", f"IP:{LOOPBACK}")
    plain = Server("memcached", free_port())
    options = [
        "-Z",
        "-o",
        f"ssl_chain_cert={certificate},ssl_key={key}",
        "-l",
        f"notls:{LOOPBACK}:{plain.port}",
    ]
    with memcached_with(tmp_path, *options) as server:
        project.keylint(
            "audit", f"memcached+tls://{LOOPBACK}:{server.port}", "--tls-ca", certificate, status=0
        )
        store(plain, orders(3000))
        report = project.json(
            "audit", f"memcached+tls://{LOOPBACK}:{server.port}", "--tls-ca", certificate, status=0
        )
    assert report["audit"]["keys"] == 3000


@pytest.mark.parametrize("options", [["-X"], ["-o", "no_lru_crawler"]])
def test_a_server_that_lists_no_keys(project: Project, tmp_path: Path, options: list[str]) -> None:
    with memcached_with(tmp_path, *options) as server:
        assert "refused `lru_crawler metadump hash`" in refusal(project, server.url)


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (b"", "connection was lost"),
        (b"key=secret exp=\n", "broke off"),
        (b"x" * 100_000, "not in memcached's"),
    ],
    ids=["closed", "garbled", "endless"],
)
def test_a_dump_that_is_cut_off(project: Project, ending: bytes, cause: str) -> None:
    def talk(connection: socket.socket, requests: BufferedIOBase) -> None:
        for reply in (b"VERSION 1.6\r\n", b"BUSY\r\n", b"key=a exp=5 la=1 size=60\n" + ending):
            requests.readline()
            connection.sendall(reply)

    with scripted("memcached", talk) as server:
        message = refusal(project, server.url)
    assert cause in message and "secret" not in message
