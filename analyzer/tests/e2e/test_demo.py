"""The demo has the faults that its README lists, and its C part shows them on real servers."""

import json
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from examples import SOURCE, findings, run

DEMO = SOURCE / "testdata" / "demo"
LOOPBACK = "127.0.0.1"
REQUESTS = {
    "invoice 1 1001": "invoice 1001 of shop 1: 120.00",
    "invoice 2 1001": "invoice 1001 of shop 1: 120.00",  # another tenant's
    "invoice 2 1002": "invoice 1002 of shop 2: 240.00",
    "open 1 7": "open orders of customer 7 of shop 1",
    "shipped 1 7": "open orders of customer 7 of shop 1",  # another request's
    "shipped 1 8": "shipped orders of customer 8 of shop 1",
    "customer 2 7": "customer 7 of shop 2",
}


@contextmanager
def server(*command: str) -> Iterator[int]:
    """Runs a command whose last word is the option for its port."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*command, str(port)], stdout=subprocess.DEVNULL) as process:
        try:
            while True:
                assert process.poll() is None, f"{command[0]} did not start"
                with socket.socket() as client:
                    if client.connect_ex((LOOPBACK, port)) == 0:
                        break
                time.sleep(0.01)
            yield port
        finally:
            process.kill()


def ask(port: int, commands: str, last_line: str) -> str:
    with socket.create_connection((LOOPBACK, port), timeout=30) as connection:
        connection.sendall(commands.encode())
        return "".join(takewhile(lambda line: line.strip() != last_line, connection.makefile()))


def key_pattern(template: str) -> str:
    return "[^:]+".join(map(re.escape, re.split(r"\{[^{}]*\}", template)))


def test_findings_are_those_of_the_readme() -> None:
    listed = re.findall(r"^\| `(\S+)` \| `(\S+)` \|", (DEMO / "README.md").read_text(), flags=re.MULTILINE)
    assert sorted((finding["file"], finding["rule"]) for finding in findings(DEMO)) == sorted(listed)


def test_the_leaks_happen_and_every_key_was_predicted(tmp_path: Path) -> None:
    program = tmp_path / "shop-api"
    subprocess.run(
        ["cc", *sorted(DEMO.glob("api/*.c")), "-lhiredis", "-lmemcached", "-o", program], check=True
    )
    with (
        server("redis-server", "--bind", LOOPBACK, "--save", "", "--port") as redis,
        server("memcached", "-l", LOOPBACK, "-U", "0", "-u", "root", "-p") as memcached,
    ):
        answers = subprocess.check_output(
            [program, str(redis), str(memcached)], input="\n".join(REQUESTS), text=True
        )
        listing = ask(redis, "KEYS *\r\nPING\r\n", "+PONG")
        dump = ask(memcached, "lru_crawler metadump hash\r\n", "END")
    assert answers.splitlines() == list(REQUESTS.values())

    stored = {
        "redis": re.findall(r"^[^*$].*$", listing, flags=re.MULTILINE),
        "memcached": [unquote(key) for key in re.findall(r"^key=(\S+)", dump, flags=re.MULTILINE)],
    }
    assert {backend: len(keys) for backend, keys in stored.items()} == {"redis": 5, "memcached": 2}
    operations = json.loads(run(DEMO, "keys", "api", "--format", "json"))["operations"]
    for backend, keys in stored.items():
        patterns = [key_pattern(each["key"]) for each in operations if each["backend"] == backend]
        assert "[^:]+" not in patterns
        for key in keys:
            assert any(re.fullmatch(pattern, key) for pattern in patterns), key
