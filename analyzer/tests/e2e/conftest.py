"""Fixtures for tests that run the built program, which $KEYLINT names, as a user would."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from harness import Project, Server, serve


@pytest.fixture(autouse=True)
def home(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Keeps the developer's cache, git settings and CI variables out of each test."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "GITLAB_", "CI_")) or name in ("NO_COLOR", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    (folder / "gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(folder / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    return folder


@pytest.fixture
def project(tmp_path: Path) -> Project:
    """An empty git repository on the branch `main`."""
    made = Project(tmp_path / "project")
    made.root.mkdir()
    made.git("init", "--quiet", "--initial-branch=main")
    return made


@pytest.fixture
def redis(tmp_path: Path) -> Iterator[Server]:
    with serve("redis", ["redis-server", "--bind", "127.0.0.1", "--save", "", "--port"], tmp_path) as server:
        yield server


@pytest.fixture
def memcached(tmp_path: Path) -> Iterator[Server]:
    # It refuses to run as root unless it is told whom to run as.
    with serve("memcached", ["memcached", "-l", "127.0.0.1", "-u", "nobody", "-p"], tmp_path) as server:
        yield server
