"""Microsoft's SARIF Multitool finds no error in keylint's SARIF."""

import json
import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import SOURCE, Project
from samples import HOSTILE_FILES

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the Multitool is built for x86-64")

# That rule would fetch each URI in the log.
OFFLINE = {"SARIF2006.UrisShouldBeReachable.Options": {"RuleEnabled": "Disabled"}}


@pytest.fixture(scope="module")
def multitool(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("multitool")
    shutil.copytree(Path(__file__).parent / "multitool", folder, dirs_exist_ok=True)
    subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder, check=True)
    program = folder / "node_modules" / "@microsoft" / "sarif-multitool-linux" / "Sarif.Multitool"
    program.chmod(0o755)
    return program


def errors_in(log: Path, multitool: Path) -> list[str]:
    """The names of the Multitool's rules that the log breaks."""
    settings, verdict = log.with_name("settings.json"), log.with_name("verdict.sarif")
    settings.write_text(json.dumps(OFFLINE))
    subprocess.run(
        [multitool, "validate", log, "--config", settings, "--level", "Error", "--output", verdict],
        env=os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"},
        check=True,
    )
    [run] = json.loads(verdict.read_text(encoding="utf-8-sig"))["runs"]
    assert run["invocations"][0]["executionSuccessful"]
    return [result["ruleId"] for result in run["results"]]


def sarif_of(project: Project, folder: Path, status: int) -> Path:
    log = folder / "keylint.sarif"
    project.keylint("check", "--format", "sarif", "--output", log, status=status)
    return log


def test_findings_in_every_language_are_valid(project: Project, tmp_path: Path, multitool: Path) -> None:
    shutil.copytree(SOURCE / "testdata" / "demo", project.root, dirs_exist_ok=True)
    project.write({**HOSTILE_FILES, "tests/test_skipped.py": "import redis\n"})
    log = sarif_of(project, tmp_path, status=1)
    [run] = json.loads(log.read_text())["runs"]
    assert run["invocations"][0]["toolExecutionNotifications"]
    assert any(result.get("codeFlows") for result in run["results"])
    assert errors_in(log, multitool) == []


def test_a_run_with_no_findings_is_valid(project: Project, tmp_path: Path, multitool: Path) -> None:
    project.write({"app.py": "print('hello')\n"})
    assert errors_in(sarif_of(project, tmp_path, status=0), multitool) == []


def test_the_multitool_does_notice_an_error(project: Project, tmp_path: Path, multitool: Path) -> None:
    project.write(HOSTILE_FILES)
    log = sarif_of(project, tmp_path, status=1)
    document = json.loads(log.read_text())
    document["runs"][0]["results"][0]["ruleIndex"] = 1000
    log.write_text(json.dumps(document))
    assert errors_in(log, multitool)
