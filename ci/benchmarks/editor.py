"""Times `keylint lsp` from an edit to its diagnostics, and measures its memory over the edits.

Each edit gives FILE a new last line, in memory only. The next is sent when the diagnostics for it have come.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import IO, Any


class Server:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.pid, self.requests, self.answers = process.pid, process.stdin, process.stdout

    def send(self, method: str, params: Any, **more: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.requests.flush()

    def receive(self) -> Any:
        header = self.answers.readline()
        if not header:
            raise SystemExit("keylint lsp ended")
        self.answers.readline()
        return json.loads(self.answers.read(int(header.split(b":")[1])))

    def milliseconds_to_diagnostics(self, method: str, params: Any) -> float:
        start = time.perf_counter()
        self.send(method, params)
        published = self.receive()["params"]
        taken = (time.perf_counter() - start) * 1000
        for diagnostic in published["diagnostics"]:
            if "code" not in diagnostic:
                raise SystemExit(diagnostic["message"])
        return taken

    def processor_milliseconds(self) -> float:
        """Of all its threads. Unlike the clock, a busy machine hardly changes it."""
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) * 1000 / os.sysconf("SC_CLK_TCK")

    def resident_mebibytes(self) -> float:
        return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) / 1024


def measure(server: Server, file: Path, edits: int, log: IO[str]) -> str:
    text, uri = file.read_text(errors="replace"), file.as_uri()
    comment = "#" if file.suffix == ".py" else "//"
    server.send("initialize", {"capabilities": {}}, id=0)
    server.receive()
    document = {"uri": uri, "version": 0, "text": text}
    opening = server.milliseconds_to_diagnostics("textDocument/didOpen", {"textDocument": document})
    times, memory, processor = [], [], server.processor_milliseconds()
    for version in range(1, edits + 1):
        change = {
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"text": f"{text}\n{comment} edit {version}\n"}],
        }
        times.append(server.milliseconds_to_diagnostics("textDocument/didChange", change))
        memory.append(server.resident_mebibytes())
    log.seek(0)
    parses = [float(each) for each in re.findall(r"parse ([0-9.]+) ms", log.read())[1:]]
    return (
        f"open {opening:.0f} ms; edit to diagnostics: median {statistics.median(times):.1f} ms, "
        f"95th percentile {statistics.quantiles(times, n=20)[-1]:.1f} ms, "
        f"of which parsing {statistics.median(parses):.1f} ms; "
        f"processor time {(server.processor_milliseconds() - processor) / edits:.0f} ms an edit; "
        f"memory {memory[edits // 10]:.1f} MiB after {edits // 10 + 1} edits "
        f"and {memory[-1]:.1f} after {edits}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keylint", type=Path, help="the program")
    parser.add_argument("folder", type=Path, help="the project")
    parser.add_argument("file", type=Path, help="a source with a cache call, from the folder")
    parser.add_argument("--edits", type=int, default=100, help="at least 2 (default: 100)")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, open(f"{scratch}/log", "a+") as log:
        command = [given.keylint.resolve(), "lsp", "--stats", "--cache-dir", f"{scratch}/cache"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=given.folder, stdin=pipe, stdout=pipe, stderr=log) as process:
            figures = measure(Server(process), (given.folder / given.file).resolve(), given.edits, log)
    print(f"editor, {given.file}: {figures}")


if __name__ == "__main__":
    main()
