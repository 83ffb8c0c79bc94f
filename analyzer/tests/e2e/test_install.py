"""Each way to install keylint gives a program that works outside the checkout.

Every test builds from its own copy of the source, at the same depth, so ccache compiles each file once."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import shop
from harness import SOURCE, Project
from recipes import hook_config, pre_commit, run_action

SHARED = [
    "man/man1/keylint.1",
    "bash-completion/completions/keylint",
    "fish/vendor_completions.d/keylint.fish",
    "keylint/keylint.schema.json",
    "doc/keylint/licenses/tree-sitter",
]


@pytest.fixture
def source(
    tmp_path: Path, tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch
) -> Project:
    """The work tree, committed to a repository of its own."""
    base = tmp_path_factory.getbasetemp()
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("CC", "cc")  # pip would choose Python's own compiler
    monkeypatch.setenv("CMAKE_C_COMPILER_LAUNCHER", "ccache")
    monkeypatch.setenv("CCACHE_BASEDIR", str(base))
    monkeypatch.setenv("CCACHE_DIR", os.environ.get("CCACHE_DIR", str(base / "ccache")))
    copy = Project(tmp_path / "source")
    for name in (
        Project(SOURCE).git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    ):
        if (SOURCE / name).is_file() and not name.startswith("testdata/"):
            (copy.root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, copy.root / name)
    copy.git("init", "--quiet")
    copy.commit()
    return copy


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def pip_install(prefix: Path, what: str | Path) -> None:
    run(sys.executable, "-m", "venv", "--without-pip", prefix)
    run(sys.executable, "-m", "pip", "--python", prefix / "bin/python", "install", what)


def assert_works(prefix: Path, zsh_folder: str = "site-functions") -> None:
    """The demo has a fault in each language, so this needs libclang and every grammar."""
    demo = shutil.copytree(SOURCE / "testdata/demo", prefix.with_name(f"{prefix.name}-demo"))
    done = subprocess.run([prefix / "bin/keylint", "--format", "json"], cwd=demo, capture_output=True)
    assert done.returncode == 1, done.stderr
    findings = json.loads(done.stdout)["findings"]
    assert {Path(finding["file"]).suffix for finding in findings} >= {".c", ".py", ".php", ".go", ".ts"}
    assert "not-analysed" not in {finding["rule"] for finding in findings}
    for name in [*SHARED, f"zsh/{zsh_folder}/_keylint"]:
        assert (prefix / "share" / name).stat().st_size, name


def test_the_wheel_and_the_deb(source: Project, tmp_path: Path) -> None:
    run(source.root / "ci/dist")
    dist = shutil.copytree(source.root / "dist", tmp_path / "dist")
    shutil.rmtree(source.root)
    [wheel], [deb] = dist.glob("*.whl"), dist.glob("*.deb")
    pip_install(tmp_path / "venv", wheel)
    run("dpkg-deb", "--extract", deb, tmp_path / "root")
    for prefix in (tmp_path / "venv", tmp_path / "root/usr"):
        assert_works(prefix, "vendor-completions")
        assert (prefix / "share/doc/keylint/licenses/cJSON").exists()
    assert [need.split()[0] for need in run("dpkg-deb", "--field", deb, "Depends").split(",")] == ["libc6"]


@pytest.mark.parametrize("form", ["{}", "git+file://{}"], ids=["checkout", "git-url"])
def test_pip_builds_it(source: Project, tmp_path: Path, form: str) -> None:
    pip_install(tmp_path / "venv", form.format(source.root))
    shutil.rmtree(source.root)
    assert_works(tmp_path / "venv")


def test_the_hook_builds_itself(source: Project, project: Project) -> None:
    project.write({**shop.BROKEN, **hook_config(source, "keylint")})
    pre_commit(project, "install")
    refused = project.try_commit()
    assert refused.returncode == 1 and "missing-param" in refused.stdout, refused.stdout
    project.write(shop.CLEAN)
    passed = project.try_commit()
    assert passed.returncode == 0 and "Passed" in passed.stdout, passed.stdout


def test_the_action_builds_it_and_cmake_installs_it(
    source: Project, project: Project, tmp_path: Path
) -> None:
    project.write(shop.BROKEN)
    done = run_action(source.root, project, tmp_path / "runner")
    assert done.returncode == 1 and "::error file=orders.py" in done.stdout, done.stdout
    run("cmake", "--build", source.root / "build")
    run("cmake", "--install", source.root / "build", "--prefix", tmp_path / "prefix")
    shutil.rmtree(source.root)
    assert_works(tmp_path / "prefix")
