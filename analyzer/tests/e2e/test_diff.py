"""`--diff` reports what a change introduces, and never passes for want of a merge base."""

import json
from pathlib import Path
from typing import Any

import pytest
import shop
from harness import Project, keylint

OLD = shop.cached("carts", faulty=True)


@pytest.fixture
def branch(project: Project) -> Project:
    """On a new branch from `main`, which has one old fault."""
    project.write({**shop.CLEAN, "carts.py": OLD})
    project.commit()
    project.git("switch", "--quiet", "--create", "work")
    return project


def new(project: Project, status: int, ref: str = "main") -> list[tuple[str, str, int]]:
    findings: list[Any] = project.json("check", "--diff", ref, status=status)["findings"]
    return [(each["rule"], each["file"], each["line"]) for each in findings]


@pytest.mark.parametrize("state", ["edited", "staged", "committed"])
def test_a_broken_builder_blocks_on_its_own_line(branch: Project, state: str) -> None:
    branch.write(shop.BROKEN)
    if state != "edited":
        branch.git("add", "--all")
    if state == "committed":
        branch.commit()
    assert new(branch, 1) == [("missing-param", "keys.py", 2)]
    assert "::error file=keys.py,line=2," in branch.keylint("--diff=main", "--format=github", status=1).stdout


def test_moving_an_old_fault_passes_and_copying_it_blocks(branch: Project) -> None:
    branch.git("mv", "carts.py", "paniers é.py")
    branch.write({"paniers é.py": "\n\n" + OLD})
    assert branch.json("check", "--diff", "main", status=0)["summary"]["preexisting"] == 1
    branch.commit()
    branch.git("branch", "moved")
    branch.write({"a copy.py": OLD})
    assert [file for _, file, _ in new(branch, 1, "moved")] == ["a copy.py"]


def test_later_commits_of_the_target_do_not_count(branch: Project) -> None:
    branch.git("switch", "--quiet", "main")
    branch.write({"carts.py": shop.cached("carts")})
    branch.commit()
    branch.git("switch", "--quiet", "work")
    assert new(branch, 0) == []


def test_a_project_in_a_subfolder_or_a_linked_work_tree(project: Project, tmp_path: Path) -> None:
    project.write(
        {f"shop/{name}": text for name, text in {**shop.CLEAN, "carts.py": OLD, "keylint.json": "{}"}.items()}
    )
    project.commit()
    linked = Project(tmp_path / "linked")
    project.git("worktree", "add", "--quiet", "-b", "work", str(linked.root))
    linked.write({"shop/keys.py": shop.BROKEN_KEYS})
    said = keylint("--diff=main", "--format=github", cwd=linked.root / "shop", status=1).stdout
    assert said.count("::error") == 1 and "file=shop/keys.py,line=2," in said


def test_a_changed_header_breaks_an_untouched_c_file(project: Project) -> None:
    header = '#define KEY "DEL shop:%d:orders:v1:%d"\n'
    source = """\
        #include <hiredis/hiredis.h>
        #include "keys.h"
        void drop(redisContext *c, int tenant_id, int id) { redisCommand(c, KEY, tenant_id, id); }
        void wipe(redisContext *c) { redisCommand(c, "FLUSHALL"); }
        """
    project.write({"keys.h": header, "orders.c": source})
    project.commit()
    project.write({"keys.h": header.replace(":orders:v1:", "")})
    assert [rule for rule, _, _ in new(project, 1)] == ["ambiguous-key"]


def test_removing_a_suppression_or_an_entry_of_the_baseline(branch: Project) -> None:
    branch.write(
        {
            "lists.py": shop.cached("lists", faulty=True).replace(
                "r.get(key)", "r.get(key)  # keylint: ignore[missing-param] one page"
            )
        }
    )
    branch.keylint("baseline", status=0)
    base = branch.commit()
    (branch.root / "keylint-baseline.json").unlink()
    assert new(branch, 0, base) == []
    branch.write({"lists.py": shop.cached("lists", faulty=True)})
    assert [file for _, file, _ in new(branch, 1, base)] == ["lists.py"]


def test_loosening_the_gate_is_said(branch: Project) -> None:
    branch.write(shop.BROKEN)
    branch.keylint("baseline", status=0)
    branch.write({"keylint.json": json.dumps({"exclude": ["legacy"], "rules": {"short-hash": "off"}})})
    for options in ([], ["--format=sarif"]):
        done = branch.keylint("--diff=main", *options, status=0)
        for said in (
            '`exclude` gains "legacy"',
            "`short-hash` goes from error to off",
            "now accepts missing-param",
        ):
            assert said in (done.stderr if options else done.stdout)


def test_newly_unreadable_code_does_not_pass(branch: Project) -> None:
    branch.write({"orders.py": shop.UNREADABLE})
    assert [rule for rule, _, _ in new(branch, 3)] == ["not-analysed"]


def test_no_merge_base_is_an_error_with_the_remedy(branch: Project, tmp_path: Path) -> None:
    for ref in ("origin/main", "--output=written"):
        assert "git fetch" in branch.keylint("--diff", ref, status=2).stderr
    branch.commit()
    branch.git(
        "clone", "--quiet", "--depth=1", "--no-single-branch", branch.root.as_uri(), str(tmp_path / "shallow")
    )
    shallow = Project(tmp_path / "shallow")
    assert "git fetch --unshallow" in shallow.keylint("--diff=origin/main", status=2).stderr
    shallow.git("fetch", "--quiet", "--unshallow")
    shallow.keylint("--diff=origin/main", status=0)

    branch.git("checkout", "--quiet", "--orphan", "apart")
    branch.commit("apart")
    assert "shares no history" in branch.keylint("--diff=main", status=2).stderr
    loose = Project(tmp_path / "loose")
    loose.write(shop.CLEAN)
    assert "not a git repository" in loose.keylint("--diff=main", status=2).stderr


def test_the_repositorys_own_settings_run_nothing(branch: Project) -> None:
    branch.write({**shop.BROKEN, ".gitattributes": "*.py filter=own diff=own\n"})
    for setting in ("filter.own.clean", "diff.own.textconv", "diff.external", "core.fsmonitor"):
        branch.git("config", setting, "touch ran #")
    assert new(branch, 1) == [("missing-param", "keys.py", 2)]
    assert not (branch.root / "ran").exists()
