"""docs/supported-libraries.md lists what rules/apis/ holds. Run this file to rewrite the page's table."""

import json

from harness import SOURCE

PAGE = SOURCE / "docs" / "supported-libraries.md"
HEADING = "| Language | Kind | Libraries |\n|---|---|---|\n"
LANGUAGES = {"c": "C, C++", "go": "Go", "js": "JavaScript, TypeScript", "php": "PHP", "python": "Python"}
KINDS = {"redis": "Redis", "memcached": "memcached", "cache": "Framework caches", None: "Followed through"}


def current_page() -> str:
    text = PAGE.read_text().partition(HEADING)[0] + HEADING
    for language, title in LANGUAGES.items():
        files = [
            json.loads(path.read_text()) for path in sorted(SOURCE.glob(f"rules/apis/{language}-*.json"))
        ]
        for backend, kind in KINDS.items():
            if names := [file["library"] for file in files if file.get("backend") == backend]:
                text += f"| {title} | {kind} | {'; '.join(names)} |\n"
    return text


def test_the_page_is_current() -> None:
    assert PAGE.read_text() == current_page(), f"run {__file__} with python3"


def test_no_language_is_left_out() -> None:
    assert {path.name.split("-")[0] for path in SOURCE.glob("rules/apis/*.json")} == {*LANGUAGES, "redis"}


if __name__ == "__main__":
    PAGE.write_text(current_page())
