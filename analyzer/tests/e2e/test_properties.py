"""Seeded properties: findings do not depend on layout, and a template is what code builds."""

import re
import subprocess
import sys
from dataclasses import replace
from random import Random
from typing import Any

import pytest
from harness import Project
from services import EXTENSIONS, Layout, random_functions, render

SEEDS = range(3)
LOCAL_NAMES = ["a", "tmp", "result", "name", "entry", "data", "value2", "it", "slot", "found"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("extension", EXTENSIONS)
def test_refactoring_changes_no_finding(project: Project, extension: str, seed: int) -> None:
    random = Random(seed)
    functions = random_functions(random, extension)

    def findings(layout: Layout) -> list[tuple[str, ...]]:
        project.write(render(functions, layout))
        fields = ("function", "rule", "level", "key", "fingerprint")
        return sorted(tuple(f[name] for name in fields) for f in project.json("check")["findings"])

    layout = Layout()
    expected = findings(layout)
    assert [found[:2] for found in expected] == sorted((f.function, f.fault) for f in functions if f.fault)
    steps: list[dict[str, Any]] = [{name: True} for name in ("extracted", "reformatted", "reordered")]
    steps.append({"locals": tuple(random.sample(LOCAL_NAMES, 3))})
    for step in random.sample(steps, len(steps)):
        layout = replace(layout, **step)
        assert findings(layout) == expected, layout


VALUES = {"tenant_id": "acme", "region": "eu", "status": "open"}
LITERALS = ["orders", "v2", ":", "-", "{", "}", "%", "a b", "é"]
# Ways to add the literal TEXT and the variable NAME to `key`.
STEPS = {
    "py": [
        'key += "TEXT" + NAME',
        'key = "{}{}{}".format(key, "TEXT", NAME)',
        'key = "%s%s:%s" % (key, "TEXT", NAME)',
        'key = "TEXT".join([key, NAME])',
        'key = f"{NAME}/{key}"',
        'key = "{b}{a}".format(a=key, b=NAME)',
        'key = key + NAME if wide else key + "TEXT"',
    ],
    "js": [
        'key += "TEXT" + NAME;',
        "key = `${NAME}/${key}`;",
        'key = [key, NAME].join("TEXT");',
        'key = key.concat("TEXT", NAME);',
        'key = util.format("%s%%%s", key, NAME);',
        'if (wide) key += NAME; else key += "TEXT";',
    ],
    "c": [
        'strcat(key, "TEXT"); strcat(key, NAME);',
        'sprintf(key + strlen(key), "%s%%%s", "TEXT", NAME);',
        'strcpy(old, key); snprintf(key, sizeof key, "%s/%s", NAME, old);',
        'strcpy(old, key); sprintf(key, "%2$s:%1$s", old, NAME);',
        'snprintf(key + strlen(key), 99, "%03d%s", 7, NAME);',
        'if (wide) strcat(key, NAME); else strcat(key, "TEXT");',
    ],
}
# keylint reads the head and the functions. To run them, the other head prints each key in place of a client.
PROGRAMS = {
    "py": (
        "import redis\nfetch = redis.Redis().get\n",
        "fetch = print\n",
        'def fN(tenant_id, region, status, wide):\n    key = "k:"\n    STEPS\n    fetch(key)\n',
        "CALLS",
        [sys.executable, "main.py"],
    ),
    "js": (
        "const util = require('util'), Redis = require('ioredis'), client = new Redis();\n",
        "const util = require('util'), client = {get: (key) => process.stdout.write(key + '\\n')};\n",
        "function fN(tenant_id, region, status, wide) {\n"
        '    let key = "k:";\n    STEPS\n    client.get(key);\n}\n',
        "CALLS",
        ["node", "main.js"],
    ),
    "c": (
        "#include <stdio.h>\n#include <string.h>\n#include <hiredis/hiredis.h>\nredisContext *client;\n",
        "#include <stdio.h>\n#include <string.h>\n#define redisCommand(client, format, key) puts(key)\n",
        "void fN(const char *tenant_id, const char *region, const char *status, int wide) {\n"
        '    char key[999] = "k:", old[999];\n    STEPS\n    redisCommand(client, "GET %s", key);\n}\n',
        "int main(void) {\nCALLS}\n",
        ["sh", "-c", "cc -w main.c && ./a.out"],
    ),
}
BUILDERS = 25
MOST_STEPS = 4


def spelled(template: str) -> str:
    """The key that the template stands for with VALUES."""
    return re.sub(r"\{\{|\}\}|\{(\w+)\}", lambda part: VALUES[part[1]] if part[1] else part[0][0], template)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("extension", PROGRAMS)
def test_a_builder_gives_the_keys_of_its_templates(project: Project, extension: str, seed: int) -> None:
    random = Random(seed)
    head, running_head, function, main, command = PROGRAMS[extension]
    functions = calls = ""
    for number in range(BUILDERS):
        steps = [
            step.replace("NAME", random.choice([*VALUES])).replace("TEXT", random.choice(LITERALS))
            for step in random.sample(STEPS[extension], random.randint(1, MOST_STEPS))
        ]
        functions += function.replace("fN", f"f{number}").replace("STEPS", "\n    ".join(steps))
        arguments = ", ".join(f'"{value}"' for value in VALUES.values())
        calls += f"f{number}({arguments}, 0);\nf{number}({arguments}, 1);\n"

    project.write({f"main.{extension}": head + functions})
    operations = project.json("keys", status=0)["operations"]
    project.write({f"main.{extension}": running_head + functions + main.replace("CALLS", calls)})
    keys = subprocess.check_output(command, cwd=project.root, encoding="utf-8").splitlines()
    assert len(keys) == 2 * BUILDERS
    for number in range(BUILDERS):
        predicted = {spelled(o["key"]) for o in operations if o["function"] == f"f{number}"}
        assert predicted == set(keys[2 * number : 2 * number + 2]), f"f{number} in\n{functions}"
