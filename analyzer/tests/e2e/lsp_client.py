"""A language client. Microsoft's lsprotocol checks the form of each message that the server sends."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness import KEYLINT, TIMEOUT_SECONDS
from lsprotocol import converters, types

CONVERTER = converters.get_converter()


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


@dataclass
class Editor:
    root: Path
    process: "subprocess.Popen[bytes]"
    published: dict[str, Any] = field(default_factory=dict)
    asked: list[Any] = field(default_factory=list)
    version: int = 0

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, **message: Any) -> None:
        self.write(frame(json.dumps({"jsonrpc": "2.0", **message}).encode()))

    def reply(self) -> Any:
        """The next response. What comes before it is recorded."""
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().removeprefix(b"Content-Length:"))
            assert self.process.stdout.readline() == b"\r\n"
            message = json.loads(self.process.stdout.read(length).decode())
            if "method" not in message:
                return message
            CONVERTER.structure(message, types.METHOD_TO_TYPES[message["method"]][0])
            if "id" in message:
                self.asked.append(message)
            else:
                self.published[message["params"]["uri"]] = message["params"]

    def request(self, method: str, params: Any = None) -> Any:
        self.send(id=method, method=method, params=params)
        reply = self.reply()
        assert reply["id"] == method and "error" not in reply, reply
        CONVERTER.structure(reply, types.METHOD_TO_TYPES[method][1])  # type: ignore[arg-type]
        return reply["result"]

    def initialize(self, capabilities: Any = None) -> None:
        self.request("initialize", {"rootUri": self.root.as_uri(), "capabilities": capabilities or {}})
        self.send(method="initialized", params={})

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    def tell(self, event: str, name: str, document: Any = None, **params: Any) -> None:
        params["textDocument"] = {"uri": self.uri(name), **(document or {})}
        self.send(method=f"textDocument/{event}", params=params)

    def open(self, name: str, text: str | None = None) -> None:
        text = (self.root / name).read_bytes().decode() if text is None else text
        self.tell("didOpen", name, {"languageId": "", "version": self.version, "text": text})

    def change(self, name: str, text: str) -> None:
        self.version += 1
        self.tell("didChange", name, {"version": self.version}, contentChanges=[{"text": text}])

    def hover(self, name: str, line: int, character: int) -> Any:
        position = {"line": line, "character": character}
        return self.request(
            "textDocument/hover", {"textDocument": {"uri": self.uri(name)}, "position": position}
        )

    def diagnostics(self, name: str) -> Any:
        """The server publishes before it answers a question, so nothing here waits on a clock."""
        self.hover(name, 0, 0)
        return self.published[self.uri(name)]["diagnostics"]

    def rules(self, name: str) -> list[str]:
        return [diagnostic.get("code") for diagnostic in self.diagnostics(name)]

    def actions(self, name: str, where: Any, **context: Any) -> Any:
        params = {
            "textDocument": {"uri": self.uri(name)},
            "range": where,
            "context": {"diagnostics": [], **context},
        }
        return self.request("textDocument/codeAction", params)


@contextmanager
def connect(root: Path, *options: str) -> Iterator[Editor]:
    """Ends with an orderly shutdown, which is also when a sanitizer reports leaks."""
    command = [str(KEYLINT), "lsp", *options]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        editor = Editor(root, process)
        yield editor
        editor.request("shutdown")
        editor.send(method="exit")
        assert process.wait(TIMEOUT_SECONDS) == 0


def offset_of(text: str, position: Any) -> int:
    lines = text.split("\n")
    before = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: position["line"]]) + len(before)


def text_in(text: str, where: Any) -> str:
    return text[offset_of(text, where["start"]) : offset_of(text, where["end"])]
