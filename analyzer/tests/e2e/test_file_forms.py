"""The demo, saved in the ways that people save files, gives the same findings on the same text."""

import codecs
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pytest
from harness import SOURCE, Project, keylint

DEMO = SOURCE / "testdata" / "demo"
FORMATS = ["json", "sarif", "github", "gitlab"]
NAME_LETTERS = "é日"
# The last takes two UTF-16 units.
LETTERS = NAME_LETTERS + "🔑"

Form = Callable[[str, str], bytes]


def commented(path: str, text: str, comment: str) -> str:
    """Puts the comment before each indented line's code, or in Python after it."""
    if path.endswith(".json"):
        return text
    if path.endswith(".py"):
        return re.sub(r"(?m)^( +\w.*)$", rf"\1  # {comment}", text)
    return re.sub(r"(?m)^([ \t]+)(?=\S)", rf"\1/* {comment} */ ", text)


def renamed(text: str) -> str:
    """Renames variables that stand before a cache call on its line."""
    return re.sub(r"\b(hit|cents|next|(?<=\$)json)\b", rf"\1{NAME_LETTERS}", text)


FORMS: dict[str, Form] = {
    "crlf": lambda _, text: text.replace("\n", "\r\n").encode(),
    "bom": lambda _, text: text.encode("utf-8-sig"),
    "bom and crlf": lambda _, text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda _, text: text.encode("utf-16"),
    "tabs": lambda _, text: re.sub(r"(?m)^ +", lambda found: "\t" * (len(found[0]) // 2), text).encode(),
    "no last newline": lambda _, text: text.rstrip().encode(),
    "latin-1 comments": lambda path, text: commented(path, text, "déjà ü").encode("latin-1"),
    "utf-8 comments": lambda path, text: commented(path, text, LETTERS).encode(),
    "non-ascii names": lambda _, text: renamed(text).encode(),
}


def save_demo(project: Project, form: Form, folder: str = "") -> None:
    for source in DEMO.glob("*/*"):
        path = str(source.relative_to(DEMO))
        project.write({folder + path: form(path, source.read_text())})
    settings = json.dumps(json.loads((DEMO / "keylint.json").read_text()), indent=4)
    project.write({"keylint.json": settings if form is FORMS["utf-16"] else form("keylint.json", settings)})


def line_of(path: Path, number: int) -> str:
    data = path.read_bytes()
    text = data.decode(
        "utf-16" if data.startswith(codecs.BOM_UTF16) else "utf-8-sig", errors="surrogateescape"
    )
    return text.splitlines()[number - 1]


def marked(root: Path, place: Any) -> str:
    """The text at a place of the JSON format, as the clean file has it."""
    end = place["end_column"] - 1 if place["end_line"] == place["line"] else None
    return line_of(root / place["file"], place["line"])[place["column"] - 1 : end].replace(NAME_LETTERS, "")


def facts(project: Project) -> list[Any]:
    return [
        [finding[name] for name in ("rule", "level", "line", "function", "key", "inputs", "fingerprint")]
        + [Path(finding["file"]).name]
        + [marked(project.root, place) for place in [finding, *finding["trace"]]]
        for finding in project.json("check", status=1)["findings"]
    ]


@pytest.fixture(scope="module")
def clean(tmp_path_factory: pytest.TempPathFactory) -> list[Any]:
    project = Project(tmp_path_factory.mktemp("clean"))
    save_demo(project, lambda _, text: text.encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        found = facts(project)
    assert {Path(each[7]).suffix for each in found} == {".c", ".go", ".php", ".py", ".ts"}
    return found


def assert_formats_agree(project: Project, folder: Path) -> None:
    reports = [f"--report={name}={folder / name}" for name in FORMATS]
    text = project.keylint("check", *reports, status=1).stdout
    findings = json.loads((folder / "json").read_text())["findings"]
    results = json.loads((folder / "sarif").read_text())["runs"][0]["results"]
    annotations = (folder / "github").read_text().splitlines()
    issues = json.loads((folder / "gitlab").read_text())
    for finding, result, annotation, issue in zip(findings, results, annotations, issues, strict=True):
        path, line, column = finding["file"], finding["line"], finding["column"]
        assert f"--> {path}:{line}:{column}\n" in text
        assert f"file={path},line={line},endLine={line},col={column}," in unquote(annotation)
        assert issue["location"] == {"path": path, "lines": {"begin": line}}
        place = result["locations"][0]["physicalLocation"]
        before = line_of(project.root / path, line)[: column - 1]
        assert unquote(place["artifactLocation"]["uri"]) == path
        assert place["region"]["startLine"] == line
        assert place["region"]["startColumn"] == len(before.encode("utf-16-le", "surrogatepass")) // 2 + 1
    assert "\\x0d" not in text and "\ufeff" not in text


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_changes_nothing(project: Project, tmp_path: Path, clean: list[Any], form: str) -> None:
    save_demo(project, FORMS[form])
    assert facts(project) == clean
    assert_formats_agree(project, tmp_path)


def test_a_folder_may_have_any_name(project: Project, tmp_path: Path, clean: list[Any]) -> None:
    project.root = project.root.rename(tmp_path / f"my {LETTERS} project")
    save_demo(project, lambda _, text: text.encode(), folder=f"shop (new), {LETTERS}/")
    assert facts(project) == clean
    assert_formats_agree(project, tmp_path)


def test_a_configuration_in_utf16_is_refused_with_the_cure(project: Project) -> None:
    project.write({"app.py": "", "keylint.json": "{}".encode("utf-16")})
    assert "save the file as UTF-8" in project.keylint("check", status=2).stderr


def test_a_place_in_a_sentence_starts_where_other_paths_do(project: Project) -> None:
    save_demo(project, lambda _, text: text.encode())
    text = keylint("check", "..", "--select", "missing-param", cwd=project.root / "admin", status=1).stdout
    assert "--> ../api/orders.c:" in text
    assert "(built at ../api/keys.c:" in text


def test_an_extension_may_be_in_capitals(project: Project) -> None:
    for source in DEMO.glob("[!a]*/*"), DEMO.glob("admin/*"):
        project.write({path.stem + path.suffix.upper(): path.read_bytes() for path in source})
    found = {finding["file"] for finding in project.json("check", status=1)["findings"]}
    assert found == {"Prices.PHP", "purge.TS", "rates.GO", "sales.PY"}
