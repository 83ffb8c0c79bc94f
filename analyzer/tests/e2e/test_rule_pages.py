"""On each rule's page, the example gets the finding and the repair does not."""

import re
from pathlib import Path

import pytest
from examples import SOURCE, findings, run, write_files

PAGES = [page for page in sorted((SOURCE / "rules").glob("*.md")) if page.with_suffix(".c").exists()]
FILE_NAMES = {
    "c": "example.c",
    "go": "example.go",
    "json": "keylint.json",
    "php": "example.php",
    "python": "example.py",
}


def files_under(page: Path, heading: str) -> dict[str, str]:
    section = page.read_text(encoding="utf-8").partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", section, flags=re.MULTILINE | re.DOTALL)
    return {FILE_NAMES[language]: code for language, code in blocks}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_page(page: Path, tmp_path: Path) -> None:
    locked = files_under(page, "Locked")
    if locked:
        write_files(tmp_path, locked)
        run(tmp_path, "lock")

    write_files(tmp_path, files_under(page, "Example"))
    found = findings(tmp_path, "--select", page.stem)
    assert [finding["rule"] for finding in found] == [page.stem]

    write_files(tmp_path, files_under(page, "Repair"))
    if locked:
        run(tmp_path, "lock")
    assert findings(tmp_path, "--select", page.stem) == []


def test_the_manual_lists_every_page() -> None:
    listed = re.findall(
        r"\]\(\.\./rules/([\w-]+\.md)\)", (SOURCE / "docs" / "rules.md").read_text(encoding="utf-8")
    )
    assert sorted(listed) == sorted(page.name for page in (SOURCE / "rules").glob("*.md"))
