"""usage: audit.py KEYLINT

Audits a million keys on a Redis of its own, beside `redis-cli --memkeys` on the same server. Fails unless
keylint is at least twice as fast, in under 100 MB.
"""

import json
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measure import Failure, race, run

KEYS = 1_000_000
FAMILIES = 50
TENANTS = 997
RUNS = 3
LEAST_RATIO = 2
MOST_MEGABYTES = 100
START_SECONDS = 30


def word(family: int) -> str:
    return "bdfgklmnpr"[family % 10] + "aeiou"[family // 10] + "book"


def write_project(folder: Path) -> None:
    (folder / "keylint.json").write_text('{"tenant": {"prefix": "t:{tenant}:"}}')
    writers = (
        f"def save_{word(family)}(tenant_id, item_id, value):\n"
        f'    r.set(f"t:{{tenant_id}}:{word(family)}:v2:{{item_id}}", value, ex=3600)\n'
        for family in range(FAMILIES)
    )
    (folder / "cache.py").write_text("\n".join(["import redis\nr = redis.Redis()\n", *writers]))


def commands() -> bytes:
    """Of ten keys, eight are the code's, one has an old version and one is a stranger's."""
    lines = []
    for number in range(KEYS):
        kind, family = number % 10, word(number // 10 % FAMILIES)
        key = f"t:{number % TENANTS}:{family}:v{1 if kind == 1 else 2}:{number}"
        if kind == 0:
            key = f"session:{number * 0x9E3779B97F4A7C15 % 2**64:016x}"
        lines.append(f"SET {key} {'x' * 40} EX 3600\r\n")
    return "".join(lines).encode()


@contextmanager
def redis_server(folder: Path) -> Iterator[str]:
    """Gives the port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
    command = ["redis-server", "--bind", "127.0.0.1", "--save", "", "--port", port]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + START_SECONDS
            while run(["redis-cli", "-p", port, "ping"], folder, statuses=(0, 1)).returncode:
                if server.poll() is not None or time.monotonic() > deadline:
                    raise Failure("redis-server did not start")
                time.sleep(0.05)
            yield port
        finally:
            server.kill()


def benchmark(keylint: Path, folder: Path, port: str) -> bool:
    write_project(folder)
    subprocess.run(["redis-cli", "-p", port, "--pipe"], input=commands(), capture_output=True, check=True)
    peaks: list[float] = []

    def audit() -> None:
        command = [str(keylint), "audit", f"redis://127.0.0.1:{port}", "--format=json", "--no-cache"]
        done = run(["time", "--quiet", "--format=%M", *command], folder, statuses=(1,))
        measured = json.loads(done.stdout)["audit"]
        explained = sum(row["keys"] for row in measured["families"] if row["origin"] == "code")
        if (measured["keys"], explained) != (KEYS, KEYS * 8 // 10):
            raise Failure(f"the audit read {measured['keys']} keys and explained {explained}")
        peaks.append(int(done.stderr.split()[-1]) * 1024 / 1e6)

    ours, peer = race(RUNS, audit, lambda: run(["redis-cli", "-p", port, "--memkeys"], folder))
    met = peer.clock >= LEAST_RATIO * ours.clock and max(peaks) < MOST_MEGABYTES
    print(f"  keylint audit, {KEYS:,} keys: {ours}, peak {max(peaks):.0f} MB")
    print(f"  redis-cli --memkeys: {peer}")
    print(
        f"  {peer.clock / ours.clock:.1f}x as fast; at least {LEAST_RATIO}x in under {MOST_MEGABYTES} MB:",
        "met" if met else "MISSED",
    )
    return met


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    try:
        with tempfile.TemporaryDirectory() as name, redis_server(Path(name)) as port:
            return 0 if benchmark(Path(sys.argv[1]).resolve(), Path(name), port) else 1
    except Failure as failure:
        print(f"  FAILED: {failure}")
        return 1


if __name__ == "__main__":
    sys.exit(main())
