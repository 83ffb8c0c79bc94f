"""A project and servers for the tests of `keylint audit`: real ones, and scripted ones that misbehave."""

import json
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from harness import LOOPBACK, TIMEOUT_SECONDS, Project, Server, serve

PREFIXED = {"tenant": {"prefix": "t:{tenant}:", "global": ["flags:*"]}}
SHOP = """\
import redis

r = redis.Redis()

def save_order(tenant_id, order_id, order):
    r.set(f"t:{tenant_id}:orders:v3:{order_id}", order, ex=300)

def save_flag(name, flag):
    r.set(f"flags:v1:{name}", flag, ex=300)

def save_cart(cart_id, cart):
    r.set(f"cart:v1:{cart_id}", cart, ex=300)

def count_visit(tenant_id, page_id):
    r.incr(f"t:{tenant_id}:visits:{page_id}")
"""
ORDER_LINE, CART_LINE = 6, 12

Word = str | bytes | int
Record = dict[str, Any]


def write_shop(project: Project, code: str = SHOP, **settings: object) -> None:
    project.write({"shop.py": code, "keylint.json": json.dumps(PREFIXED | settings)})


def orders(count: int = 120, tenants: int = 12) -> list[str]:
    return [f"t:{number % tenants}:orders:v3:{number}" for number in range(count)]


def found(report: Record) -> set[tuple[str, str]]:
    return {(finding["rule"], finding["key"]) for finding in report["findings"]}


def only(report: Record, rule: str) -> Record:
    matching: list[Record] = [finding for finding in report["findings"] if finding["rule"] == rule]
    assert len(matching) == 1, report["findings"]
    return matching[0]


def family_sizes(report: Record) -> dict[str, int]:
    return {family["name"]: family["keys"] for family in report["audit"]["families"]}


def refusal(project: Project, *arguments: str | Path) -> str:
    """The one line that a failed audit prints."""
    done = project.keylint("audit", *arguments, status=2)
    assert done.stdout == "" and done.stderr.count("\n") == 1, done
    return done.stderr


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def encode(value: object) -> bytes:
    """In Redis's protocol."""
    if value is None:
        return b"$-1\r\n"
    if isinstance(value, int):
        return b":%d\r\n" % value
    if isinstance(value, list):
        return b"*%d\r\n" % len(value) + b"".join(map(encode, value))
    data = value if isinstance(value, bytes) else str(value).encode()
    return b"$%d\r\n%b\r\n" % (len(data), data)


def decode(stream: BufferedIOBase) -> Any:
    line = stream.readline()
    if not line:
        raise ConnectionError
    kind, text = line[:1], line[1:-2]
    assert kind != b"-", text
    if kind == b"+":
        return text
    if kind == b"$":
        return None if text == b"-1" else stream.read(int(text) + 2)[:-2]
    return int(text) if kind == b":" else [decode(stream) for _ in range(int(text))]


def pipeline(server: Server, commands: Iterable[Iterable[Word]]) -> list[Any]:
    encoded = [encode([str(word) if isinstance(word, int) else word for word in words]) for words in commands]
    with server.connect() as connection, connection.makefile("rb") as replies:
        connection.sendall(b"".join(encoded))
        return [decode(replies) for _ in encoded]


def call(server: Server, *words: Word) -> Any:
    return pipeline(server, [words])[0]


def store(server: Server, keys: Iterable[str | bytes], value: Word = "value", expires: bool = True) -> None:
    pipeline(server, (["SET", key, value, *(["EX", "3000"] if expires else [])] for key in keys))


@contextmanager
def redis_with(folder: Path, *options: str | Path) -> Iterator[Server]:
    command = ["redis-server", "--bind", LOOPBACK, "--save", "", *map(str, options), "--port"]
    with serve("redis", command, folder) as server:
        yield server


def make_certificate(folder: Path, name: str, subject: str) -> tuple[Path, Path]:
    """A certificate that is its own authority, and its key. `subject` is such as DNS:localhost."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-days", "2"]
    command += ["-subj", f"/CN={name}", "-addext", f"subjectAltName={subject}"]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    return certificate, key


@contextmanager
def scripted(scheme: str, talk: Callable[[socket.socket, BufferedIOBase], None]) -> Iterator[Server]:
    """Gives each connection, in turn, to `talk`."""

    def accept(listener: socket.socket) -> None:
        with suppress(OSError):
            while True:
                connection = listener.accept()[0]
                with connection, connection.makefile("rb") as requests, suppress(ConnectionError):
                    talk(connection, requests)

    with socket.create_server((LOOPBACK, 0)) as listener:
        thread = threading.Thread(target=accept, args=(listener,), daemon=True)
        thread.start()
        yield Server(scheme, listener.getsockname()[1])
        listener.shutdown(socket.SHUT_RDWR)
        thread.join()
