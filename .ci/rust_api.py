"""Holds the public API of `kinetra` and `bevy_kinetra` to the listings in `api/`.

    cargo doc --no-deps -p kinetra -p bevy_kinetra && python3 .ci/rust_api.py            # compares
    python3 .ci/rust_api.py --write                                                      # documents, and rewrites

It reads rustdoc's pages, which show a re-export as a user sees it, and which stable Rust makes. A listing has one
fact a line, so a line that goes is a break and a line that comes is an addition.
"""

import difflib
import html
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATES = ["kinetra", "bevy_kinetra"]
# Of the traits that the compiler implements, those that programs lean on. A private field can take them away unseen.
AUTO_TRAITS = {"Send", "Sync"}
# Derives add these, and no program can depend on them.
MARKERS = {"StructuralPartialEq", "TrivialClone"}

HEADER = re.compile(
    r'<section id="([^"]+)"[^>]*>(?:(?!</section>).)*?<h[34] class="code-header">(.*?)</h[34]>', re.DOTALL
)
DECLARATION = re.compile(r'<pre class="rust item-decl"><code>(.*?)</code></pre>', re.DOTALL)
PART = re.compile(r'<h2 id="([^"]+)"')


def plain(markup: str) -> str:
    """The text on one line, however rustdoc wrapped and folded it."""
    markup = re.sub(r'<summary.*?</summary>|<a href="#" class="tooltip".*?</a>', "", markup, flags=re.DOTALL)
    markup = re.sub(r"</?div[^>]*>", " ", markup)
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())
    return re.sub(r",? (?=\))|(?<=\() |,(?= }| {|;|$)", "", text)


def without_names(signature: str) -> str:
    """A parameter's name is no part of the promise."""
    head, bracket, rest = signature.partition("(")
    return head + bracket + re.sub(r"(^|, )(?:mut )?(?:[a-z_][a-z_0-9]*|\[[a-z_, ]*\]): ", r"\1", rest)


def members(body: str) -> Iterator[str]:
    """Splits the fields of a struct or the variants of an enum at their outermost commas."""
    depth, start = 0, 0
    for at, letter in enumerate(body.replace("->", "  ") + ","):
        depth += (letter in "([{<") - (letter in ")]}>")
        if letter == "," and depth == 0:
            yield body[start:at].strip()
            start = at + 1


def declared(declaration: str, kind: str) -> Iterator[str]:
    text = plain(declaration)
    head, _, body = text.partition(" {")
    if kind == "fn":
        yield without_names(text)
    elif kind == "trait":
        yield head
        yield from (without_names(plain(item)) for item in trait_items(declaration))
    elif kind in ("struct", "enum") and body:
        yield head
        yield from filter(None, members(body.removesuffix("}")))
    else:
        yield text


def trait_items(declaration: str) -> Iterator[str]:
    body = re.sub(r"// (Required|Provided).*", "", plain_lines(declaration).partition("{")[2])
    for item in re.split(r";\s*\n|\{ \.\.\. \};?", body.rpartition("}")[0]):
        if item.strip():
            yield html.escape(item)


def plain_lines(markup: str) -> str:
    return html.unescape(re.sub(r"<summary.*?</summary>|<[^>]*>", "", markup, flags=re.DOTALL))


def implemented(part: str, is_automatic: bool) -> Iterator[str]:
    """Each impl of a trait with its associated types, and each inherent item with its impl's bounds."""
    header, trait = "", None
    for anchor, markup in HEADER.findall(part):
        text = plain(markup)
        if anchor.startswith("impl-"):
            header = text
            trait = anchor.removeprefix("impl-").partition("%")[0].partition("-for-")[0] if "-for-" in anchor else None
            if is_automatic:
                # The bounds that rustdoc infers name private types.
                if trait in AUTO_TRAITS and "!" not in text:
                    yield f"impl {trait}"
            elif trait and trait not in MARKERS:
                yield text
        elif not trait:
            yield f"{without_names(text)}  in {header}"
        elif anchor.startswith("associatedtype.") and " = " in text:
            yield f"{text}  in {header}"


def facts(page: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    declaration = DECLARATION.search(text)
    if declaration is None:
        sys.exit(f"{page} has no declaration; has rustdoc's markup changed?")
    yield from declared(declaration[1], page.name.partition(".")[0])
    _, *parts = PART.split(text)
    for title, part in zip(parts[::2], parts[1::2], strict=True):
        if title in ("implementations", "trait-implementations", "synthetic-implementations", "foreign-impls"):
            yield from implemented(part, title.startswith("synthetic"))


def with_lost_items(lines: set[str]) -> Iterator[str]:
    """Across crates rustdoc drops the `Item` of an `impl ExactSizeIterator`, so that is taken from the source."""
    source = "\n".join(file.read_text(encoding="utf-8") for file in ROOT.glob("crates/kinetra-*/src/**/*.rs"))
    for line in lines:
        if lost := re.match(r"(?:\w+::)*(\w+): pub fn (\w+)\(.*impl ExactSizeIterator(?!<)", line):
            owner, name = lost.groups()
            within = rf"^impl\b[^{{]*\b{owner}\b[^{{]*\{{\n(?:(?: .*)?\n)*?"
            found = re.search(within + rf"    pub fn {name}\([^{{]*ExactSizeIterator(<[^{{]*>)", source, re.MULTILINE)
            if found is None:
                sys.exit(f"cannot find the source of {owner}::{name}")
            item = " ".join(found[1].split()).partition(" + ")[0]
            line = line.replace("ExactSizeIterator", f"ExactSizeIterator{item}")
        yield line


def listing(folder: Path) -> list[str]:
    """Goes by `all.html`, since pages of items that are gone stay in the folder."""
    index = (folder / "all.html").read_text(encoding="utf-8").partition('id="main-content"')[2]
    items = re.findall(r'<li><a href="([^"#]+)">([^<]+)</a>', index)
    lines = {f"{name}: {fact}" for page, name in items for fact in facts(folder / page)}
    prelude = (folder / "prelude" / "index.html").read_text(encoding="utf-8")
    lines |= {f"prelude: {name}" for name in re.findall(r'id="reexport\.(\w+)"', prelude)}
    return sorted(with_lost_items(lines))


def main() -> int:
    writes = sys.argv[1:] == ["--write"]
    if writes:
        packages = [word for crate in CRATES for word in ("--package", crate)]
        subprocess.run(["cargo", "doc", "--no-deps", *packages], cwd=ROOT, check=True)
    differences: list[str] = []
    for crate in CRATES:
        file = Path("api", f"{crate}.txt")
        found = listing(ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "doc" / crate)
        if writes:
            (ROOT / file).write_text("\n".join(found) + "\n", encoding="utf-8")
        promised = (ROOT / file).read_text(encoding="utf-8").splitlines()
        differences += difflib.unified_diff(promised, found, str(file), "the code", n=0, lineterm="")
    if differences:
        print(*(line for line in differences if not line.startswith("@@")), sep="\n")
        print("A line with - breaks programs: put it back. For lines with +, run `python3 .ci/rust_api.py --write`.")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
