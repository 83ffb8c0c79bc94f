"""The HTML report, in headless Chromium. Each page is pictured in the folder $KEYLINT_SCREENSHOTS, if set."""

import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from harness import LOOPBACK, SOURCE, Project, Server
from playwright.sync_api import Browser, Page, expect, sync_playwright
from samples import HOSTILE_FILES, LINK, MARKUP

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
# The test answers this itself: Ubuntu's Chromium may not read files in /tmp.
ADDRESS = f"http://{LOOPBACK}/report.html"

Show = Callable[..., Page]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert program, f"none of {BROWSERS} is installed; on Ubuntu, run `sudo snap install chromium`"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser: Browser, project: Project, request: pytest.FixtureRequest) -> Iterator[Show]:
    """Opens a command's page. The test fails if the page complains or asks for anything."""
    page = browser.new_page(viewport={"width": 1200, "height": 800})
    trouble: list[str] = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error.message))
    page.on("request", lambda sent: trouble.append(sent.url) if sent.url != ADDRESS else None)

    def run(*arguments: str) -> Page:
        html = project.keylint(*arguments, "--format", "html").stdout
        page.route("**", lambda route: route.fulfill(body=html, content_type="text/html"))
        page.goto(ADDRESS)
        if folder := os.environ.get("KEYLINT_SCREENSHOTS"):
            for scheme in "dark", "light":
                page.emulate_media(color_scheme="dark" if scheme == "dark" else "light")
                page.screenshot(path=Path(folder, f"{request.node.name}-{scheme}.png"), full_page=True)
        return page

    yield run
    page.close()
    assert trouble == []


@pytest.fixture
def demo(project: Project) -> Project:
    shutil.copytree(SOURCE / "testdata" / "demo", project.root, dirs_exist_ok=True)
    return project


def test_findings_show_their_source_and_can_be_filtered(demo: Project, show: Show) -> None:
    page = show("check")
    findings = page.get_by_role("article")
    expect(findings).to_have_count(len(demo.json("check")["findings"]))
    page.get_by_role("combobox", name="Rule").select_option("missing-param")
    expect(findings).to_have_count(1)
    expect(findings.get_by_role("heading")).to_contain_text("error status changes the cached value")
    expect(findings.locator("mark").first).to_have_text("status")
    expect(findings.locator(".primary pre")).to_contain_text('redisCommand(redis, "GET %s", key);')
    page.get_by_role("combobox", name="Show").select_option("with no tenant")
    expect(page.get_by_role("rowheader")).to_have_text(["invoice:v1:{number}error: missing-tenant"])


def test_families_can_be_searched(demo: Project, show: Show) -> None:
    page = show("keys")
    expect(page.get_by_role("heading", level=2)).to_have_text(["Key families"])
    page.get_by_role("searchbox").fill("GET_ORDERS v1")
    expect(page.get_by_role("rowheader")).to_have_text(["orders:v1:{shop_id}:{customer_id}"])
    expect(page.get_by_role("cell")).to_contain_text(["redis", "shop_id", "v1", "5m", "api/orders.c:10"])
    page.get_by_role("searchbox").fill("")
    page.get_by_role("combobox", name="Backend").select_option("memcached")
    expect(page.get_by_role("rowheader")).to_have_text(["invoice:v1:{number}"])


def test_the_page_fits_a_phone_and_follows_the_colour_scheme(demo: Project, show: Show) -> None:
    page = show("check")
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 26)")


def test_a_long_list_comes_in_pages_and_is_searched_whole(project: Project, show: Show) -> None:
    reads = "".join(f"def f{n}(id):\n    return r.get(f'kind{n}:{{id}}')\n" for n in range(150))
    project.write({"app.py": f"import redis\nr = redis.Redis()\n{reads}"})
    page = show("keys")
    expect(page.get_by_role("rowheader")).to_have_count(100)
    page.get_by_role("button", name="Show more").click()
    expect(page.get_by_role("status")).to_have_text("Showing 150 of 150")
    page.get_by_role("searchbox").fill("kind99")
    expect(page.get_by_role("rowheader")).to_have_text(["kind99:{id}"])


def test_source_text_and_keys_stay_text(project: Project, show: Show) -> None:
    project.write(HOSTILE_FILES)
    page = show("check", "--select", "missing-tenant")
    expect(page.get_by_role("rowheader")).to_contain_text(MARKUP + LINK)
    expect(page.get_by_role("rowheader")).to_contain_text("\\x1b[2J\\u202e")
    expect(page.locator(".primary")).to_contain_text("# <b>\\x1b]0;title\\x07\\u202e")
    expect(page.locator(".primary")).to_contain_text("a b,c:d/<i>")
    expect(page.locator("img, b, i, section a")).to_have_count(0)


def test_an_audit_charts_memory(project: Project, redis: Server, show: Show) -> None:
    project.write(
        {
            "keylint.json": '{"tenant": {"prefix": "t:{tenant}:"}}',
            "app.py": """
                import redis
                def save(r: redis.Redis, tenant_id, page_id, html):
                    r.set(f"t:{tenant_id}:page:v2:{page_id}", html, ex=600)
                """,
        }
    )
    sizes = {
        f"t:{tenant}:page:v2:{n}": 9000 if tenant == 7 else 400 for tenant in range(30) for n in range(5)
    }
    sizes |= {f"t:3:page:v1:{n}": 400 for n in range(20)} | {f"<i>:{n}": 400 for n in range(10)}
    with redis.connect() as connection, connection.makefile("rb") as replies:
        for key, size in sizes.items():
            connection.sendall(f"SET {key} {'x' * size} EX 600\r\n".encode())
            assert replies.readline() == b"+OK\r\n"

    page = show("audit", redis.url)
    audit = project.json("audit", redis.url)["audit"]
    families = page.locator("#by-family tbody tr")
    expect(families).to_contain_text(["t:{tenant_id}:page:v2:{page_id}", "old version", "not in the code"])
    widths = [
        bar.evaluate("bar => bar.getBoundingClientRect().width") for bar in families.locator(".bar").all()
    ]
    memory = [family["bytes"] for family in audit["families"]]
    assert widths == pytest.approx([widths[0] * each / memory[0] for each in memory], abs=1)
    expect(page.locator("#by-tenant tr", has_text="over the limit").locator("code")).to_have_text(["7"])
    expect(page.locator("i")).to_have_count(0)
