"""Generates cached functions in every language, with chosen faults, and lays them out in many ways."""

import re
from dataclasses import dataclass
from random import Random

EXTENSIONS = ("c", "py", "php", "go", "ts")
TOPICS = ("orders", "invoices", "reports", "tickets", "prices", "labels")
# The part that a key loses, by the rule that reports the loss.
FAULTS = {"missing-tenant": "tenant_id", "missing-version": "v1", "missing-param": "page"}
PARAMETERS = ("tenant_id", "owner_id", "page")

# Capitals stand for what varies.
HEADS = {
    "c": '#include <stdio.h>\n#include <hiredis/hiredis.h>\n#include "keys.h"\n',
    "py": "import database\nimport redis\nfrom keys import *\n\nclient = redis.Redis()\n",
    "php": "<?php\nrequire_once 'keys.php';\n",
    "go": 'package shop\n\nimport (\n\t"context"\n\t"fmt"\n\n\t"github.com/redis/go-redis/v9"\n)\n',
    "ts": "import Redis from 'ioredis';\nimport * as keys from './keys';\n\nconst client = new Redis();\n",
}
BUILDER_HEADS = {"c": "#include <stdio.h>\n", "php": "<?php\n", "go": 'package shop\n\nimport "fmt"\n'}
FUNCTIONS = {
    "c": """char *query_TOPIC(int tenant_id, int owner_id, int page);
char *get_TOPIC(redisContext *client, int tenant_id, int owner_id, int page) {
    char KEY[200];
    BUILD;
    redisReply *HIT = redisCommand(client, "GET %s", KEY);
    if (HIT->type == REDIS_REPLY_STRING) {
        return HIT->str;
    }
    char *ROWS = query_TOPIC(tenant_id, owner_id, page);
    redisCommand(client, "SET %s %s EX 60", KEY, ROWS);
    return ROWS;
}
""",
    "py": """def get_TOPIC(tenant_id, owner_id, page):
    KEY = BUILD
    HIT = client.get(KEY)
    if HIT is not None:
        return HIT
    ROWS = database.query_TOPIC(tenant_id, owner_id, page)
    client.setex(KEY, 60, ROWS)
    return ROWS
""",
    "php": """function get_TOPIC(Redis $client, $tenant_id, $owner_id, $page) {
    $KEY = BUILD;
    $HIT = $client->get($KEY);
    if ($HIT !== false) {
        return $HIT;
    }
    $ROWS = query_TOPIC($tenant_id, $owner_id, $page);
    $client->setex($KEY, 60, $ROWS);
    return $ROWS;
}
""",
    "go": """func get_TOPIC(ctx context.Context, client *redis.Client, tenant_id, owner_id, page int) string {
    KEY := BUILD
    if HIT, err := client.Get(ctx, KEY).Result(); err == nil {
        return HIT
    }
    ROWS := query_TOPIC(tenant_id, owner_id, page)
    client.Set(ctx, KEY, ROWS, 60000000000)
    return ROWS
}
""",
    "ts": """export async function get_TOPIC(tenant_id: number, owner_id: number, page: number) {
    const KEY = BUILD;
    const HIT = await client.get(KEY);
    if (HIT !== null) {
        return HIT;
    }
    const ROWS = await query_TOPIC(tenant_id, owner_id, page);
    await client.setex(KEY, 60, ROWS);
    return ROWS;
}
""",
}
BUILDERS = {
    "c": "static void TOPIC_key(char *KEY, int tenant_id, int owner_id, int page) {\n    BUILD;\n}\n",
    "py": "def TOPIC_key(tenant_id, owner_id, page):\n    return BUILD\n",
    "php": "function TOPIC_key($tenant_id, $owner_id, $page) {\n    return BUILD;\n}\n",
    "go": "func TOPIC_key(tenant_id, owner_id, page int) string {\n    return BUILD\n}\n",
    "ts": "export function TOPIC_key(tenant_id: number, owner_id: number, page: number) {\n"
    "    return BUILD;\n}\n",
}
BUILDER_CALLS = {
    "c": "TOPIC_key(KEY, tenant_id, owner_id, page)",
    "py": "TOPIC_key(tenant_id, owner_id, page)",
    "php": "TOPIC_key($tenant_id, $owner_id, $page)",
    "go": "TOPIC_key(tenant_id, owner_id, page)",
    "ts": "keys.TOPIC_key(tenant_id, owner_id, page)",
}


@dataclass(frozen=True)
class Cached:
    extension: str
    topic: str
    fault: str | None = None

    @property
    def function(self) -> str:
        return f"get_{self.topic}"

    def key_expression(self) -> str:
        parts = [part for part in (self.topic, "v1", *PARAMETERS) if part != FAULTS.get(self.fault or "")]
        hole = {"py": "{%s}", "php": "{$%s}", "ts": "${%s}"}.get(self.extension)
        text = ":".join(part if part not in PARAMETERS else hole % part if hole else "%d" for part in parts)
        printf = ", ".join([f'"{text}"', *(part for part in parts if part in PARAMETERS)])
        return {
            "c": f"snprintf(KEY, 200, {printf})",
            "py": f'f"{text}"',
            "php": f'"{text}"',
            "go": f"fmt.Sprintf({printf})",
            "ts": f"`{text}`",
        }[self.extension]


@dataclass(frozen=True)
class Layout:
    """Nothing here changes what the code does."""

    locals: tuple[str, str, str] = ("key", "hit", "rows")
    extracted: bool = False
    reformatted: bool = False
    reordered: bool = False

    def fill(self, template: str, cached: Cached, build: str) -> str:
        names = dict(zip(("KEY", "HIT", "ROWS"), self.locals, strict=True)) | {"TOPIC": cached.topic}
        text = re.sub("|".join(names), lambda match: names[match[0]], template.replace("BUILD", build))
        if not self.reformatted:
            return text
        comment = "# cache.get(it) ( {" if cached.extension == "py" else "// cache.get(it) ( {"
        text = text.replace("    ", "\t").replace("\n", f"  {comment}\n\n")
        return text.replace(", ", ",\n ")


def random_functions(random: Random, extension: str) -> list[Cached]:
    """Each topic is of one language only, so that no two languages share a key."""
    faults = [None, *FAULTS, *random.choices([None, *FAULTS], k=len(TOPICS) - len(FAULTS) - 1)]
    random.shuffle(faults)
    return [Cached(extension, f"{extension}{topic}", f) for topic, f in zip(TOPICS, faults, strict=True)]


def render(functions: list[Cached], layout: Layout) -> dict[str, str]:
    """The files, in a folder named for the language."""
    extension = functions[0].extension
    bodies, builders = [HEADS[extension]], [BUILDER_HEADS.get(extension, "")]
    for cached in reversed(functions) if layout.reordered else functions:
        build = BUILDER_CALLS[extension] if layout.extracted else cached.key_expression()
        bodies.append(layout.fill(FUNCTIONS[extension], cached, build))
        if layout.extracted:
            builders.append(layout.fill(BUILDERS[extension], cached, cached.key_expression()))
    return {
        f"{extension}/service.{extension}": "\n".join(bodies),
        f"{extension}/keys.{'h' if extension == 'c' else extension}": "\n".join(builders),
    }
