"""What the C header promises: prototypes, constants, the values of enums, and the places and types of fields."""

import re
from collections.abc import Iterator

LEVEL = "#define KINETRA_API_LEVEL "


def api_level(lines: list[str]) -> int:
    """The level that a listing states, or zero."""
    return next((int(line.removeprefix(LEVEL)) for line in lines if line.startswith(LEVEL)), 0)


def promises(header: str) -> Iterator[str]:
    code = re.sub(r"//.*", "", header)
    yield from re.findall(r"^#define \w+ .+", code, re.MULTILINE)
    code = re.sub(r'^(#.*|extern "C" \{|\} *)$', "", code, flags=re.MULTILINE)
    code = re.sub(r"\bstruct (?=\w+ [^{])", "", " ".join(code.split()))
    for declaration in re.findall(r" ?((?:[^;{]|\{[^}]*\})+);", code):
        if enum := re.fullmatch(r"enum (\w+) : \w+ \{ (.*), \}", declaration):
            yield from _values(enum[1], enum[2].split(", "))
        elif struct := re.fullmatch(r"typedef struct (\w+) \{ (.*); \} \1", declaration):
            yield from _fields(struct[1], struct[2].split("; "))
        elif "{" in declaration:
            raise ValueError(f"there is no way to list `{declaration}`")
        elif not declaration.startswith("typedef enum"):
            yield declaration


def _values(enum: str, variants: list[str]) -> Iterator[str]:
    value = -1
    for variant in variants:
        name, _, given = variant.partition(" = ")
        value = int(given, 0) if given else value + 1
        yield f"enum {enum}: {name} = {value}"


def _fields(struct: str, fields: list[str]) -> Iterator[str]:
    """No struct has padding of the compiler's, so the order and the types of its fields settle its layout."""
    yield f"struct {struct}: " + ("may grow" if fields[0] == "uint32_t size" else f"ends at field {len(fields) - 1}")
    for place, field in enumerate(fields):
        yield f"struct {struct}: field {place} is {field}"
