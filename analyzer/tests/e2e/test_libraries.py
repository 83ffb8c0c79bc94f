"""Each file in testdata/libraries has the operations that its comments give. Its README has the format."""

import re
from pathlib import Path

import pytest
from harness import SOURCE, Project

SAMPLES = sorted(path for path in (SOURCE / "testdata" / "libraries").iterdir() if path.suffix != ".md")


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_sample(project: Project, sample: Path) -> None:
    expected = {
        (number, *re.split(r"(?<!,) ", operation))
        for number, line in enumerate(sample.read_text().splitlines(), start=1)
        for comment in re.findall(r"//= (.*)", line)
        for operation in comment.split(" | ")
    }
    project.write({sample.name: sample.read_bytes()})
    listed = set()
    for each in project.json("keys", status=0)["operations"]:
        operation = (each["line"], each["op"], each["key"])
        listed.add(operation if operation in expected else (*operation, str(each["ttl"])))
    assert listed == expected
