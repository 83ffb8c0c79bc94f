"""Each file in testdata/cases is a test. Its README gives the format."""

import re
from pathlib import Path

import pytest
from examples import SOURCE, findings, write_files

CASES = sorted((SOURCE / "testdata" / "cases").glob("*/*.txt"))


def last_component(name: str) -> str:
    return str(re.findall(r"\w[\w-]*", name)[-1])


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_case(case: Path, tmp_path: Path) -> None:
    head, *sections = re.split(r"^-- (\S+) --\n", case.read_text(encoding="utf-8"), flags=re.MULTILINE)
    header = dict(line.split(": ", 1) for line in head.splitlines() if line)
    write_files(tmp_path, dict(zip(sections[::2], sections[1::2], strict=True)))
    projects = sorted(tmp_path.iterdir())
    assert projects and {project.name for project in projects} <= {"bad", "good"}

    for project in projects:
        found = findings(project, "--select", header["rule"])
        if project.name == "good":
            assert found == []
        else:
            assert {finding["rule"] for finding in found} == {header["rule"]}
            if "level" in header:
                assert header["level"] in {finding["level"] for finding in found}
            if "inputs" in header:
                named = {last_component(name) for finding in found for name in finding["inputs"]}
                assert named == {last_component(name) for name in header["inputs"].split(",")}

        assert findings(project, "--exhaustive", "--jobs", "2") == findings(project, "--jobs", "1")
