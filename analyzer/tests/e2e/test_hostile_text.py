"""Source text, keys and file names stay text in each format. test_html.py does the same for the page."""

import json
import re
from urllib.parse import unquote

import pytest
from harness import Project
from samples import HOSTILE_FILES, HOSTILE_KEY, HOSTILE_PATH, LINK, MARKUP


def printed(project: Project, output_format: str) -> str:
    project.write(HOSTILE_FILES)
    return project.keylint("check", "--select", "missing-tenant", "--format", output_format, status=1).stdout


def assert_inert(text: str) -> None:
    assert not re.search("[\0-\t\v-\x1f\x7f\u202e]", text)
    assert MARKUP in text
    assert "\\x1b[2J\\u202e" in text


def test_a_terminal_gets_no_control_character(project: Project) -> None:
    for text in printed(project, "text"), project.keylint("keys", status=0).stdout:
        assert_inert(text)
        # A CI runner reads its commands from any step's output.
        assert not re.search(r"^\s*::error", text, flags=re.MULTILINE)


def test_json_gives_back_the_exact_text(project: Project) -> None:
    [finding] = json.loads(printed(project, "json"))["findings"]
    assert (finding["file"], finding["key"]) == (HOSTILE_PATH, HOSTILE_KEY + "{name}")
    assert {each["key"] for each in project.json("keys")["operations"]} == {finding["key"]}


def test_one_finding_is_one_annotation(project: Project) -> None:
    [line] = printed(project, "github").splitlines()
    _, command, message = line.split("::", 2)
    properties = dict(each.split("=", 1) for each in command.removeprefix("error ").split(","))
    assert list(properties) == ["file", "line", "endLine", "col", "endColumn", "title"]
    assert unquote(properties["file"]) == HOSTILE_PATH
    assert_inert(unquote(message))


def test_sarif_has_no_link_and_an_exact_uri(project: Project) -> None:
    [result] = json.loads(printed(project, "sarif"))["runs"][0]["results"]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert re.fullmatch(r"[\w%./-]+", uri, flags=re.ASCII)
    assert unquote(uri) == HOSTILE_PATH
    steps = result["codeFlows"][0]["threadFlows"][0]["locations"]
    text = "\n".join(each["message"]["text"] for each in [result, *(step["location"] for step in steps)])
    assert LINK not in text
    assert "\\[x\\](javascript" in text


def test_gitlab_gets_one_issue(project: Project) -> None:
    [issue] = json.loads(printed(project, "gitlab"))
    assert issue["location"]["path"] == HOSTILE_PATH
    assert_inert(issue["description"])


@pytest.mark.parametrize("setting", ['{"\\u001b[2J": 1}', '{"rules": {"\\u001b[2J": "off"}}'])
def test_an_error_message_quotes_safely(project: Project, setting: str) -> None:
    project.write({"app.py": "", "keylint.json": setting})
    complaint = project.keylint("check", status=2).stderr
    assert "\x1b" not in complaint
    assert "\\x1b[2J" in complaint
