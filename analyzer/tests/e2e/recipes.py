"""Runs the pre-commit hook, and the shell steps of the GitHub action, as their hosts do."""

import os
import subprocess
import sys
from pathlib import Path

import yaml
from harness import Project


def hook_config(source: Project, hook: str) -> dict[str, str]:
    repository = {
        "repo": source.root.as_uri(),
        "rev": source.git("rev-parse", "HEAD"),
        "hooks": [{"id": hook}],
    }
    return {".pre-commit-config.yaml": yaml.safe_dump({"repos": [repository]})}


def pre_commit(project: Project, *arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "pre_commit", *arguments], cwd=project.root, check=True)


def run_script(script: str, project: Project, variables: dict[str, str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=project.root,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run_action(
    action: Path, project: Project, runner: Path, **inputs: str
) -> subprocess.CompletedProcess[str]:
    """Gives the last step that ran. The steps that use GitHub's cache are left out."""
    runner.mkdir(exist_ok=True)
    host = {
        "GITHUB_ACTION_PATH": str(action),
        "RUNNER_TEMP": str(runner),
        "GITHUB_OUTPUT": f"{runner}/output",
    }
    for step in yaml.safe_load((action / "action.yml").read_text())["runs"]["steps"]:
        if "run" not in step:
            continue
        given = {
            name: inputs.get(expression.removeprefix("${{ inputs.").removesuffix(" }}"), "")
            for name, expression in step.get("env", {}).items()
        }
        done = run_script(step["run"], project, host | given)
        if done.returncode:
            break
    return done
