"""The man page, the completions and the schema, each read by the real program that it is for."""

import json
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest
from harness import SOURCE, Project

# zsh completes only in its line editor, so this types into one, and prints each word that would go in.
ZSH = r"""
zmodload zsh/zpty
print -r -- '
fpath=($PWD $fpath); autoload compinit; compinit -u -D
compadd() {
    local -a found
    [[ " $* " == *" -"[OAD]" "* ]] || builtin compadd -O found "$@"
    print -rl -- "=> "$^found >>~/offered
    builtin compadd "$@"
}
offer() { zle expand-or-complete; exit }
zle -N offer; bindkey "^T" offer
zle-line-init() { print ready }
zle -N zle-line-init
' >~/.zshrc
: >~/offered
zpty shell zsh -d -i
zpty -r shell said '*ready*'
zpty -w -n shell "$1"$'\C-t'
zpty -r shell >/dev/null
sed -n 's/^=> //p' ~/offered
"""

BASH = r"""
source _keylint
read -ra COMP_WORDS <<<"$1@"
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_keylint keylint "${COMP_WORDS[-1]%@}" "${COMP_WORDS[-2]}"
printf '%s\n' "${COMPREPLY[@]}"
"""

COMPLETERS = {
    "bash": ["bash", "-c", BASH, "bash"],
    "zsh": ["zsh", "-f", "-c", ZSH, "zsh"],
    "fish": ["fish", "--no-config", "-c", "source _keylint; complete -C $argv[1]"],
}


@pytest.mark.parametrize("shell", COMPLETERS)
def test_completions(project: Project, shell: str, home: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOME", str(home))
    project.write({"_keylint": project.keylint("generate", shell, status=0).stdout, "source/a.py": ""})

    def offered(typed: str) -> set[str]:
        said = subprocess.check_output(
            [*COMPLETERS[shell], f"keylint {typed}"], cwd=project.root, text=True, timeout=60
        )
        return {line.split()[0].split(",")[-1].rstrip("/=") for line in said.splitlines() if line.strip()}

    assert offered("base") == {"baseline"}
    assert offered("baseline --pr") == {"--prune"}
    assert "--prune" not in offered("check --") >= {"--diff", "--format"}
    assert offered("--format sa") == {"sarif"}
    assert offered("check --fail-on ") == {"error", "warning", "never"}
    assert offered("check --select stampede,missing-pa") == {"missing-param"}
    assert offered("explain stam") == {"stampede"}
    assert offered("generate z") == {"zsh"}
    assert offered("keys sou") == {"source"}


def test_the_man_page_and_the_manual_have_every_command_and_option(project: Project) -> None:
    page = project.keylint("generate", "man", status=0).stdout
    lint = subprocess.run(["mandoc", "-Tlint", "-Wwarning"], input=page, capture_output=True, text=True)
    assert [line for line in lint.stdout.splitlines() if "missing date" not in line] == []
    shown = re.sub(".\b", "", subprocess.check_output(["mandoc", "-Tascii"], input=page, text=True))
    manual = "".join((SOURCE / "docs" / name).read_text() for name in ("commands.md", "audit.md"))

    commands = re.findall(r"(?m)^  ([a-z]+) ", project.keylint("--help", status=0).stdout)
    assert {"check", "lsp"} <= set(commands)
    for command in commands:
        for term in [command, *re.findall(r"--[a-z-]+", project.keylint(command, "--help", status=0).stdout)]:
            assert term in shown and f"`{term}" in manual, term
    for line in project.keylint("explain", status=0).stdout.splitlines():
        assert line.split()[0] in shown


@pytest.mark.parametrize(
    ("settings", "valid"),
    [
        (json.loads((SOURCE / "testdata/demo/keylint.json").read_text()), True),
        ({"$schema": "s.json", "tenant": False, "overrides": [{"paths": ["a/**"], "store": "a"}]}, True),
        ({"rules": {"stampede": "note"}, "tenant": {"prefix": "t:{tenant}:"}}, True),
        ({"rules": {"stamped": "note"}}, False),
        ({"rules": {"stampede": "loud"}}, False),
        ({"tenant": {"name": ["shop"]}}, False),
        ({"overrides": [{"store": "a"}]}, False),
        ({"version": 2}, False),
    ],
)
def test_the_schema_agrees_with_the_program(project: Project, settings: object, valid: bool) -> None:
    schema = json.loads(project.keylint("generate", "schema", status=0).stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    assert jsonschema.Draft7Validator(schema).is_valid(json.loads(json.dumps(settings))) == valid
    project.write({"keylint.json": json.dumps(settings), "a.py": ""})
    project.keylint(status=0 if valid else 2)
