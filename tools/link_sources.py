"""A MkDocs hook that adds to the site each file of the repository that the manual links to."""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).parents[1]
LINK = re.compile(r"(?<=\]\(\.\./)\.\./([^)]+)")  # The pages are two folders below the root.


def site_path(name: str) -> str:
    """Code becomes a page, and a notebook a download."""
    return f"source/{name}" if name.endswith(".ipynb") else f"source/{name}.md"


def on_files(files: Files, config: MkDocsConfig) -> None:
    pages = files.documentation_pages()
    for name in {name for page in pages for name in LINK.findall(page.content_string)}:
        text, path = (ROOT / name).read_text("utf-8"), site_path(name)
        if path.endswith(".md"):
            language = "c" if name.endswith(".h") else Path(name).suffix[1:]
            text = f"---\nhide: [toc]\n---\n# {name}\n\n```{language}\n{text}```\n"
        files.append(
            File.generated(config, path, content=text, inclusion=InclusionLevel.NOT_IN_NAV)
        )


def on_page_markdown(markdown: str, **_: object) -> str:
    return LINK.sub(lambda link: site_path(link[1]), markdown)
