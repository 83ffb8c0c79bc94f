"""A change to what is stored blocks until the key's version changes, however the shape is declared."""

from pathlib import Path

import pytest
from examples import findings, run, write_files

GO = """package app

import (
	"context"
	"encoding/json"
	"time"

	"github.com/redis/go-redis/v9"
)

{types}

func Save(ctx context.Context, client *redis.Client, id string, people []Person) {{
	data, _ := json.Marshal(people)
	client.Set(ctx, "people:v1:"+id, data, time.Hour)
}}
"""

PYTHON = """import dataclasses, json, redis

@dataclasses.dataclass
class Person:
    CHANGED: int

def save(person_id, person: Person):
    redis.Redis().setex(f"people:v1:{person_id}", 60, json.dumps(dataclasses.asdict(person)))
"""

TYPESCRIPT = """import Redis from "ioredis";

interface Person { CHANGED: number }

export async function save(id: string, person: Person) {
  await new Redis().setex(`people:v1:${id}`, 60, JSON.stringify(person));
}
"""

PHP = """<?php
function save(\\Redis $redis, $id, $city) {
    $redis->setex("people:v1:$id", 60, json_encode(['address' => ['CHANGED' => $city]]));
}
"""

C = """#include <hiredis/hiredis.h>

struct person { CHANGED age; };

void save(redisContext *redis, long id, const struct person *person) {
    redisCommand(redis, "SETEX people:v1:%ld 60 %b", id, person, sizeof *person);
}
"""

TAGGED = 'type Person struct { Name string `json:"CHANGED"` }'
NESTED = "type Address struct { CHANGED string }\ntype Person struct { Home Address; Parent *Person }"

CHANGES = {
    "go tag": ("app.go", GO.format(types=TAGGED), "name", "full_name"),
    "go nested struct": ("app.go", GO.format(types=NESTED), "City", "Town"),
    "dataclass": ("app.py", PYTHON, "age", "years"),
    "interface": ("app.ts", TYPESCRIPT, "age", "years"),
    "nested array": ("app.php", PHP, "city", "town"),
    "integer width": ("app.c", C, "int", "long"),
}


def levels(root: Path) -> list[str]:
    return [finding["level"] for finding in findings(root, "--select", "stale-version")]


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_shape_needs_a_new_version(change: str, tmp_path: Path) -> None:
    name, source, before, after = CHANGES[change]
    write_files(tmp_path, {name: source.replace("CHANGED", before)})
    run(tmp_path, "lock")
    assert levels(tmp_path) == []

    changed = source.replace("CHANGED", after)
    write_files(tmp_path, {name: changed})
    assert levels(tmp_path) == ["error"]

    write_files(tmp_path, {name: changed.replace(":v1:", ":v2:")})
    assert levels(tmp_path) == ["warning"]
    run(tmp_path, "lock")
    assert levels(tmp_path) == []


def test_a_go_field_renamed_under_its_tag_is_the_same_shape(tmp_path: Path) -> None:
    write_files(tmp_path, {"app.go": GO.format(types=TAGGED)})
    run(tmp_path, "lock")
    write_files(tmp_path, {"app.go": GO.format(types=TAGGED.replace("Name", "FullName"))})
    assert levels(tmp_path) == []
