"""Runs keylint, git and real cache servers for the end-to-end tests."""

import json
import os
import socket
import subprocess
import textwrap
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[3]
KEYLINT = Path(os.environ.get("KEYLINT", SOURCE / "build" / "keylint")).resolve()
LOOPBACK = "127.0.0.1"
TIMEOUT_SECONDS = 300


def keylint(*arguments: str | Path, cwd: Path, status: int | None = None) -> subprocess.CompletedProcess[str]:
    """Fails the test on a crash, or on any exit but `status` when that is given."""
    done = subprocess.run(
        [KEYLINT, *arguments],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    assert done.returncode in ((0, 1, 2, 3) if status is None else (status,)), done.stdout + done.stderr
    return done


def unprivileged(*arguments: str, cwd: Path) -> subprocess.CompletedProcess[str]:
    """Runs keylint so that file permissions hold for it, which for root they otherwise do not."""
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    command = [*drop, str(KEYLINT), *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)


@dataclass
class Project:
    root: Path

    def write(self, files: Mapping[str, str | bytes]) -> None:
        """Text is dedented; bytes are written as they are."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())

    def git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=self.root, text=True).strip()

    def commit(self, message: str = "change") -> str:
        """Commits every file, and returns the commit."""
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def try_commit(self) -> subprocess.CompletedProcess[str]:
        """Commits every file if the hooks allow it. `stdout` holds all that was said."""
        self.git("add", "--all")
        command = ["git", "commit", "--message", "change"]
        return subprocess.run(
            command, cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )

    def keylint(self, *arguments: str | Path, status: int | None = None) -> subprocess.CompletedProcess[str]:
        return keylint(*arguments, cwd=self.root, status=status)

    def json(self, command: str, *arguments: str | Path, status: int | None = None) -> Any:
        return json.loads(self.keylint(command, "--format", "json", *arguments, status=status).stdout)


@dataclass
class Server:
    scheme: str
    port: int

    @property
    def url(self) -> str:
        return f"{self.scheme}://{LOOPBACK}:{self.port}"

    def connect(self) -> socket.socket:
        return socket.create_connection((LOOPBACK, self.port), timeout=TIMEOUT_SECONDS)


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def serve(scheme: str, command: list[str], folder: Path) -> Iterator[Server]:
    """Runs `command`, with a free port as its last argument, until the block ends."""
    server = Server(scheme, free_port())
    with subprocess.Popen([*command, str(server.port)], cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while True:
                assert process.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
                try:
                    server.connect().close()
                    break
                except ConnectionRefusedError:
                    time.sleep(0.01)
            yield server
        finally:
            process.kill()
