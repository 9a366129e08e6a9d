"""Fail if the built site or the README points at something that isn't there, or a page needs an outside host."""

import re
import sys
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).resolve().parents[1]


class Page(HTMLParser):
    """The ids that a page defines and the addresses that it uses."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.ids = set[str]()
        self.links = set[str]()
        self.outside = set[str]()  # scripts, styles and images that come from another host
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.ids |= {value for name, value in attrs if name == "id" and value}
        self.links |= {value for name, value in attrs if name in ("href", "src") and value}
        if tag in ("script", "link", "img"):
            self.outside |= {value for name, value in attrs if name in ("href", "src") and value and "//" in value[:8]}


page = cache(Page)


def is_broken(source: Path, link: str) -> bool:
    address = urlsplit(link)
    if address.scheme or address.netloc:
        return False
    target = source.parent / unquote(address.path) if address.path else source
    return not target.exists() or bool(address.fragment and unquote(address.fragment) not in page(target).ids)


def main() -> int:
    links = {path: page(path).links for path in ROOT.glob("_docs/**/*.html") if "site_libs" not in path.parts}
    pages, chapters = len(links), len([*ROOT.glob("nbs/*.ipynb"), *ROOT.glob("nbs/[a-z]*/*.ipynb")])
    links[ROOT / "README.md"] = set(re.findall(r"\]\(([^)#\s]+)", (ROOT / "README.md").read_text(encoding="utf-8")))
    broken = [
        f"{path.name}: {link}" for path, found in links.items() for link in sorted(found) if is_broken(path, link)
    ]
    broken += [f"{path.name} loads {link}" for path in links if path.suffix == ".html" for link in page(path).outside]
    print(*broken, f"{pages} pages from {chapters} notebooks, {len(broken)} broken links", sep="\n")
    return bool(broken) or pages != chapters


if __name__ == "__main__":
    sys.exit(main())
