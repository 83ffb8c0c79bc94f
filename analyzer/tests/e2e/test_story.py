"""A team with old faults adopts keylint, and meets each new fault at commit and on the pull request."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import shop
import yaml
from harness import KEYLINT, SOURCE, Project
from recipes import hook_config, pre_commit, run_action, run_script


@pytest.fixture
def tool(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Project:
    """keylint's repository, with the program installed. test_install.py covers building it."""
    monkeypatch.setenv("PATH", f"{KEYLINT.parent}{os.pathsep}{os.environ['PATH']}")
    copy = Project(tmp_path / "keylint")
    shutil.copytree(SOURCE / "ci", copy.root / "ci")
    for name in (".pre-commit-hooks.yaml", "action.yml", "CMakeLists.txt"):
        shutil.copy(SOURCE / name, copy.root)
    copy.write({"analyzer/source": "", "rules/source": ""})
    copy.git("init", "--quiet", "--initial-branch=main")
    copy.commit()
    return copy


@pytest.fixture
def request_for_review(project: Project) -> Project:
    """A branch that breaks a builder, off a `main` with an old fault."""
    project.write({**shop.CLEAN, "carts.py": shop.cached("carts", faulty=True)})
    project.commit()
    project.git("switch", "--quiet", "--create", "work")
    project.write(shop.BROKEN)
    project.commit()
    return project


def test_the_whole_story(project: Project, tool: Project) -> None:
    def passes() -> None:
        done = project.try_commit()
        assert done.returncode == 0 and "Passed" in done.stdout, done.stdout
        project.keylint("--diff", "main", status=0)

    old = {f"{name}.py": shop.cached(name, faulty=True) for name in ("carts", "lists")}
    project.write({**shop.CLEAN, **old})
    project.commit("ten years of code")
    project.keylint(status=1)

    project.keylint("init", status=0)
    project.keylint("baseline", status=0)
    project.keylint(status=0)
    project.write(hook_config(tool, "keylint-system"))
    project.commit("adopt keylint")
    pre_commit(project, "install")
    project.git("switch", "--quiet", "--create", "work")

    project.write({"wishes.py": shop.cached("wishes")})
    passes()
    project.write({"carts.py": old["carts.py"].replace("\n\ndef ", "\n\nPAGE_SIZE = 20\n\n\ndef ")})
    passes()
    project.git("mv", "lists.py", "shopping lists.py")
    passes()

    last = project.git("rev-parse", "HEAD")
    project.write({"keys.py": shop.BROKEN_KEYS})
    refused = project.try_commit()
    assert refused.returncode == 1 and project.git("rev-parse", "HEAD") == last
    assert refused.stdout.count("error[missing-param]") == 1 and "orders.py" in refused.stdout
    project.git("commit", "--quiet", "--no-verify", "--message", "skip the hook")
    [found] = project.json("check", "--diff", "main", status=1)["findings"]
    assert (found["file"], found["line"], found["inputs"]) == ("keys.py", 2, ["status"])

    project.write({"keys.py": shop.KEYS})
    passes()
    project.write({"tests/test_orders.py": old["carts.py"]})
    passes()


def test_the_github_action(request_for_review: Project, tool: Project, tmp_path: Path) -> None:
    project, runner = request_for_review, tmp_path / "runner"
    (runner / "keylint").mkdir(parents=True)
    (runner / "keylint/keylint").symlink_to(KEYLINT)
    done = run_action(tool.root, project, runner, diff="main", sarif="my $(report).sarif")
    assert done.returncode == 1 and done.stdout.count("::error") == 1, done.stdout
    assert len(json.loads((project.root / "my $(report).sarif").read_text())["runs"][0]["results"]) == 1
    assert run_action(tool.root, project, runner).stdout.count("::error") == 2
    assert run_action(tool.root, project, runner, arguments="--fail-on\nnever\n").returncode == 0


@pytest.mark.skipif(not shutil.which("micromamba"), reason="actionlint comes from conda-forge")
def test_actionlint_accepts_the_action_and_its_recipe(project: Project, tmp_path: Path) -> None:
    prefix = tmp_path / "actionlint"
    subprocess.run(
        ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "actionlint"], check=True
    )
    recipe = (SOURCE / "docs/ci.md").read_text().split("```yaml\n")[1].split("```")[0]
    # actionlint reads the scripts of a workflow's steps, but not those of an action's.
    action = yaml.safe_load((SOURCE / "action.yml").read_text())
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    steps = action["runs"]["steps"] + [{"run": "true", "env": {"DIFF": action["inputs"]["diff"]["default"]}}]
    inlined = {
        "on": {"workflow_call": {"inputs": inputs}},
        "jobs": {"a": {"runs-on": "ubuntu-latest", "steps": steps}},
    }
    project.write(
        {
            "action.yml": (SOURCE / "action.yml").read_bytes(),
            ".github/workflows/recipe.yml": recipe.replace("OWNER/keylint@REF", "./"),
            ".github/workflows/inlined.yml": yaml.safe_dump(inlined),
        }
    )
    done = subprocess.run([prefix / "bin/actionlint"], cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_gitlab_job(request_for_review: Project, tool: Project, tmp_path: Path) -> None:
    project = request_for_review
    job = yaml.safe_load((SOURCE / "ci/gitlab.yml").read_text())["keylint"]
    cached = project.root / job["cache"]["paths"][0]
    cached.mkdir()
    (cached / tool.git("rev-parse", "HEAD")).symlink_to(KEYLINT)
    variables = {"KEYLINT_REPOSITORY": tool.root.as_uri(), "KEYLINT_REF": "main", "TMPDIR": str(tmp_path)}

    def reported(status: int, **more: str) -> list[str]:
        done = run_script("\n".join(job["script"]), project, variables | more)
        assert done.returncode == status, done.stdout
        report = project.root / job["artifacts"]["reports"]["codequality"]
        return [each["location"]["path"] for each in json.loads(report.read_text())]

    assert reported(1, CI_MERGE_REQUEST_DIFF_BASE_SHA=project.git("rev-parse", "main")) == ["keys.py"]
    assert reported(0, KEYLINT_ARGUMENTS="--fail-on never") == ["carts.py", "orders.py"]


def test_the_vs_code_task_writes_where_the_viewer_looks(project: Project) -> None:
    [task] = json.loads((SOURCE / "ci/vscode/tasks.json").read_text())["tasks"]
    project.write({**shop.BROKEN, "orders.py": shop.ORDERS.replace("    hit =", '    _ = "😀"; hit =')})
    project.keylint(*task["args"], status=1)
    [result] = json.loads((project.root / ".sarif/keylint.sarif").read_text())["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    line = (project.root / "orders.py").read_text().splitlines()[region["startLine"] - 1].encode("utf-16-le")
    assert line[2 * region["startColumn"] - 2 : 2 * region["endColumn"] - 2].decode("utf-16-le") == "r.get"
    assert len(result["codeFlows"][0]["threadFlows"][0]["locations"]) > 1
