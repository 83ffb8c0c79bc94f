"""Runs keylint on small example projects: the regression cases, the rules' pages and the demo."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[3]
KEYLINT = Path(os.environ.get("KEYLINT", SOURCE / "build" / "keylint")).resolve()

Record = dict[str, Any]


def write_files(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def run(folder: Path, *arguments: str) -> str:
    done = subprocess.run(
        [KEYLINT, *arguments, "--no-cache"], cwd=folder, capture_output=True, text=True, check=False
    )
    assert done.returncode in (0, 1, 3), done.stderr
    return done.stdout


def findings(folder: Path, *arguments: str) -> list[Record]:
    found: list[Record] = json.loads(run(folder, "check", "--format", "json", *arguments))["findings"]
    return found
