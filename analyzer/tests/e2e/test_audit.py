"""`keylint audit` finds each fault that is planted in a real Redis, and is quiet without one."""

import base64
import json
import random
import uuid

import pytest
from harness import Project, Server
from live import (
    CART_LINE,
    ORDER_LINE,
    SHOP,
    call,
    family_sizes,
    found,
    only,
    orders,
    pipeline,
    refusal,
    store,
    write_shop,
)

ORDERS = "t:{tenant_id}:orders:v3:{order_id}"


@pytest.fixture(autouse=True)
def healthy(project: Project, redis: Server) -> None:
    write_shop(project)
    store(redis, [*orders(), "flags:v1:dark"])
    call(redis, "INCR", "t:1:visits:9")


def test_a_healthy_cache_passes_and_is_measured_exactly(project: Project, redis: Server) -> None:
    report = project.json("audit", redis.url, status=0)
    assert report["findings"] == []
    assert family_sizes(report) == {ORDERS: 120, "flags:v1:{name}": 1, "t:{tenant_id}:visits:{page_id}": 1}
    largest = report["audit"]["families"][0]
    assert largest["bytes"] == sum(pipeline(redis, (["MEMORY", "USAGE", key] for key in orders())))
    assert (largest["file"], largest["line"], largest["origin"]) == ("shop.py", ORDER_LINE, "code")
    assert (report["audit"]["tenant_count"], report["audit"]["tenants"][0]["name"]) == (12, "1")


def test_keys_without_the_prefix(project: Project, redis: Server) -> None:
    store(redis, ["cart:v1:7", "legacy:1", "t::orders:v3:1"])
    report = project.json("audit", redis.url, "--select", "unprefixed-keys", status=1)
    assert {(finding["key"], finding["line"]) for finding in report["findings"]} == {
        ("cart:v1:{cart_id}", CART_LINE),
        ("legacy:*", None),
        ("t::*:*:*", None),
    }


@pytest.mark.parametrize(
    ("planted", "name", "line"),
    [
        (["orders:v3:1"], "orders:v3:{order_id}", ORDER_LINE),
        (["orders:v2:1"], "orders:v2:{order_id}", ORDER_LINE),
        (["cart:v1:1", "t:4:cart:v1:1"], "cart:v1:{cart_id}", CART_LINE),
        (["sess:1", "t:4:sess:2"], "sess:*", None),
    ],
)
def test_half_migrated(
    project: Project, redis: Server, planted: list[str], name: str, line: int | None
) -> None:
    store(redis, planted)
    report = project.json("audit", redis.url, status=1)
    finding = only(report, "half-migrated")
    assert (finding["key"], finding["line"], report["summary"]["errors"]) == (name, line, 1)


def test_unknown_keys_and_old_versions_are_notes(project: Project, redis: Server) -> None:
    store(redis, ["t:1:orders:v2:5", "t:2:orders:v2:6", "t:1:orders:5", "t:1:export:77", "t:2:export:78"])
    assert found(project.json("audit", redis.url, status=0)) == {
        ("old-version", "t:{tenant_id}:orders:v2:{order_id}"),
        ("old-version", "t:{tenant_id}:orders:{order_id}"),
        ("unknown-keys", "t:{tenant}:export:*"),
    }


def test_values_with_no_expiry(project: Project, redis: Server) -> None:
    store(redis, ["t:1:orders:v3:1", "t:1:export:1"], expires=False)
    call(redis, "LPUSH", "t:1:jobs:1", "a queue is no cached value")
    report = project.json("audit", redis.url, "--select", "no-expiry", status=1)
    assert found(report) == {("no-expiry", ORDERS), ("no-expiry", "t:{tenant}:export:*")}
    assert report["findings"][0]["line"] == ORDER_LINE
    assert "1 key with no expiry, of 120" in report["findings"][0]["message"]
    write_shop(project, audit={"persistent": ["t:*:export:*", "t:1:orders:*"]})
    project.keylint("audit", redis.url, status=0)


def test_a_value_that_the_code_deletes_may_stay(project: Project, redis: Server) -> None:
    plans = """
def save_plan(tenant_id, plan):
    r.set(f"t:{tenant_id}:plan:v1", plan)

def forget_plan(tenant_id):
    r.delete(f"t:{tenant_id}:plan:v1")
"""
    write_shop(project, SHOP + plans)
    store(redis, ["t:1:plan:v1"], expires=False)
    assert only(project.json("audit", redis.url, status=0), "no-expiry")["level"] == "note"


def test_a_tenant_that_fills_the_memory(project: Project, redis: Server) -> None:
    store(redis, ["t:acme:orders:v3:1"], "x" * 20000)
    assert found(project.json("audit", redis.url, status=1)) == {("tenant-share", "acme")}
    write_shop(project, audit={"tenant_share": 90})
    project.keylint("audit", redis.url, status=0)
    write_shop(project, audit={"min_tenants": 14})
    assert "not judged with fewer than 14 tenants" in project.keylint("audit", redis.url, status=0).stdout


def test_tenants_come_from_templates_when_there_is_no_prefix(project: Project, redis: Server) -> None:
    write_shop(project, tenant={"names": ["tenant_id"]})
    store(redis, ["t:acme:orders:v3:1", "cart:v1:1"], "x" * 20000)
    assert found(project.json("audit", redis.url, status=1)) == {("tenant-share", "acme")}


def test_findings_can_be_put_aside_as_for_check(project: Project, redis: Server) -> None:
    store(redis, ["cart:v1:7"])
    project.keylint("audit", redis.url, "--fail-on", "never", status=0)
    project.keylint("audit", redis.url, "--ignore", "unprefixed-keys", status=0)
    for settings in ({"rules": {"unprefixed-keys": "off"}}, {"audit": {"external": ["cart:*"]}}):
        write_shop(project, SHOP, **settings)
        assert project.json("audit", redis.url, status=0)["findings"] == []
    comment = "    # keylint: ignore[unprefixed-keys] carts move next week\n"
    write_shop(project, SHOP.replace('    r.set(f"cart', comment + '    r.set(f"cart'))
    assert project.json("audit", redis.url, status=0)["summary"]["suppressed"] == 1
    project.keylint("check", "--select", "unused-suppression", status=0)


def test_a_store_has_its_own_code_and_settings(project: Project, redis: Server) -> None:
    write_shop(project, overrides=[{"paths": ["billing"], "store": "billing", "tenant": False}])
    project.write({"billing/bills.py": SHOP.replace("orders", "bills")})
    store(redis, ["cart:v1:7"])
    report = project.json("audit", redis.url, "--store", "billing", status=0)
    assert [finding["rule"] for finding in report["findings"]] == ["unknown-keys"]
    assert "no code uses" in refusal(project, redis.url, "--store", "biling")


def test_code_that_was_not_read_is_no_pass(project: Project, redis: Server) -> None:
    project.write({"broken.py": "import redis\nr = redis.Redis()\ndef f(:\n    r.get(('a'\n"})
    assert only(project.json("audit", redis.url, status=3), "not-analysed")["file"] == "broken.py"


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github", "gitlab", "html"])
def test_no_format_shows_a_token_or_a_value(project: Project, redis: Server, format: str) -> None:
    chance = random.Random(7)
    tokens = [base64.urlsafe_b64encode(chance.randbytes(18)).decode() for _ in range(300)]
    tokens += [str(uuid.UUID(int=chance.getrandbits(128))) for _ in range(300)]
    tokens += ["correcthorse", "marguerite@example.org"]
    for key in ("session:{}", "cart:v1:{}", "celery-task-meta-{}", "{}", "user:{}:basket"):
        store(redis, map(key.format, tokens), "the-stored-value", expires=False)
    done = project.keylint("audit", redis.url, "--format", format, status=1)
    assert [text for text in [*tokens, "marguerite", "the-stored-value"] if text in done.stdout] == []
    assert all(name in done.stdout for name in ("session:*", "celery-task-meta-*", "user:*:basket"))
    if format == "sarif":
        assert all(result["locations"] for result in json.loads(done.stdout)["runs"][0]["results"])


def test_binary_keys_and_show_keys(project: Project, redis: Server) -> None:
    store(redis, [b"blob:\x00\xff\r\n:\x1b[2J", b"t:1:orders:v3:\xfe", b"", b"long:" + b"x" * 100_000])
    sizes = family_sizes(project.json("audit", redis.url, status=1))
    assert (sizes["blob:*"], sizes["long:*"], sizes[ORDERS], sum(sizes.values())) == (1, 1, 121, 126)
    shown = project.keylint("audit", redis.url, "--show-keys", status=1).stdout
    assert r"such as `blob:\x00\xff\x0d\x0a:\x1b[2J`" in shown and len(shown) < 10_000


def test_a_sample(project: Project, redis: Server) -> None:
    store(redis, orders(1998))
    audit = project.json("audit", redis.url, "--sample", "25", status=0)["audit"]
    assert (audit["keys"], audit["sample"]) == (500, 25)
    assert "sample of 25%" in audit["notices"][0]


def test_databases(project: Project, redis: Server) -> None:
    pipeline(redis, [["SELECT", 3], ["SET", "cart:v1:7", "value", "EX", 3000]])
    assert family_sizes(project.json("audit", f"{redis.url}/3", status=1)) == {"cart:v1:{cart_id}": 1}
    assert "were not read: 3" in project.keylint("audit", redis.url, status=0).stdout
    assert "is empty; end the URL with one that holds keys: 0, 3" in refusal(project, f"{redis.url}/4")
    assert "out of range" in refusal(project, f"{redis.url}/99")
    call(redis, "FLUSHALL")
    assert "no key was found" in project.keylint("audit", redis.url, status=0).stdout


def test_a_framework_puts_its_own_prefix_and_version_first(project: Project, redis: Server) -> None:
    settings = """
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "KEY_PREFIX": "shop", "VERSION": 2}
}
"""
    views = """
from django.core.cache import cache

def save_page(tenant_id, page_id, page):
    cache.set(f"t:{tenant_id}:page:{page_id}", page, 60)
"""
    write_shop(project, views)
    project.write({"settings.py": settings})
    call(redis, "FLUSHALL")
    store(redis, ["shop:2:t:7:page:1", "shop:1:t:7:page:1", "shop:2:page:1", "shop:2:flags:dark"])
    assert found(project.json("audit", redis.url, status=1)) == {
        ("old-version", "shop:1:t:{tenant_id}:page:{page_id}"),
        ("half-migrated", "shop:2:page:{page_id}"),
        ("unknown-keys", "shop:2:flags:*"),
    }
