"""What the Python package promises: names, signatures, types and defaults. It reads the source, and needs no build."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import griffe

PROTOCOLS = {"__init__", "__len__", "__matmul__"}
# Classes that only kinetra makes, and that may gain fields anywhere.
RESULTS = {
    *("CharacterHit", "Contact", "DeformableHit", "Derivatives", "FrameHandle", "Ground", "Hit", "IkResult"),
    *("LoadError", "ModelJoint", "Party", "PendingContact", "Profile", "RayHits", "Results", "Rollout", "Shape"),
    *("Snapshot", "StepReport", "WheelContact", "WheelState"),
}

Item = griffe.Object | griffe.Alias


def promises(folder: Path) -> Iterator[str]:
    package = griffe.load("kinetra", search_paths=[folder], allow_inspection=False)
    assert isinstance(package, griffe.Module)
    for line in _module(package):
        # A set of choices may grow, so each has a line of its own.
        found = re.search(r"Literal\[(.*?)\]", line)
        yield from [line.replace(found[1], f"{it}, ...") for it in found[1].split(", ")] if found else [line]
    for name, task in package["envs._tasks"].classes.items():
        if "xml_file" in task.members and task["xml_file"].value:
            options = (it for it in task.parameters if it.name != "self")
            yield from sorted(f"kinetra/{name}-v5 takes {it.name} = {it.default}" for it in options)


def _module(module: griffe.Module) -> Iterator[str]:
    if module.exports is None:
        raise SystemExit(f"{module.path} is public; give it an `__all__`, or begin its name with an underscore")
    for name in sorted(map(str, module.exports)):
        yield from _item(f"{module.path}.{name}", _resolved(module[name]))
    for name, member in sorted(module.members.items()):
        if isinstance(member, griffe.Module) and not name.startswith("_"):
            yield from _module(member)


def _resolved(item: Item) -> griffe.Object:
    return item.final_target if isinstance(item, griffe.Alias) else item


def _item(path: str, item: griffe.Object) -> Iterator[str]:
    if isinstance(item, griffe.Class):
        yield from _class(path, item)
    elif isinstance(item, griffe.Function):
        yield from _function(path, item)
    elif isinstance(item, griffe.Attribute):
        yield from _attribute(path, item)
    if not (item.docstring or _descriptor(item) or item.name.startswith("__") or _is_constant(item)):
        raise SystemExit(f"{path} is public; document it")


def _class(path: str, kind: griffe.Class) -> Iterator[str]:
    yield f"class {path}"
    bases = [str(base) for base in kind.bases if not str(base).startswith("_")]
    yield from (f"class {path} extends {base}" for base in bases)
    # What a public base has is listed there.
    members = {} if bases and "dataclass" not in kind.labels else dict(kind.inherited_members)
    if "NamedTuple" in bases:
        yield f"class {path} unpacks as {', '.join(kind.attributes)}"
    for name, member in sorted({**members, **kind.members}.items()):
        if name == "__init__" and (kind.name in RESULTS or "Event" in bases):
            continue
        item = _resolved(member)
        # Attributes that Gymnasium defines, and documents.
        if isinstance(item, griffe.Attribute) and not item.docstring and any("gymnasium" in base for base in bases):
            continue
        if name in PROTOCOLS or not name.startswith("_"):
            yield from _item(f"{path}.{name}", item)


def _function(path: str, function: griffe.Function) -> Iterator[str]:
    """The required parameters share a line, since one more would break every call."""
    required, optional = [], []
    parameters = [it for it in function.parameters if it.name not in ("self", "cls")]
    kinds = griffe.ParameterKind
    for place, it in enumerate(parameters):
        kind = it.kind or kinds.positional_or_keyword
        prefix = {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(kind, "")
        text = f"{prefix}{it.name}: {it.annotation}"
        how = {kinds.positional_only: f"at {place}", kinds.positional_or_keyword: f"at {place} or by keyword"}
        if prefix:
            optional.append(text)
        elif it.default is None:
            only = {kinds.keyword_only: "keyword ", kinds.positional_only: "positional "}
            required.append(only.get(kind, "") + text)
        else:
            optional.append(f"{text} = {it.default}, {how.get(kind, 'by keyword')}")
    binding = "static " if function.labels & {"staticmethod", "classmethod"} else ""
    yield f"{binding}{path}({', '.join(required)}) -> {function.returns}"
    yield from (f"{path} takes {it}" for it in optional)


def _attribute(path: str, attribute: griffe.Attribute) -> Iterator[str]:
    if descriptor := _descriptor(attribute):
        types = descriptor.slice.elts if isinstance(descriptor.slice, ast.Tuple) else [descriptor.slice]
        yield f"{path}: {ast.unparse(types[0])}"
        yield from (f"{path} can be set to {ast.unparse(given)}" for given in types[1:])
    elif str(attribute.annotation) == "TypeAlias":
        yield from (f"{path} may be {choice}" for choice in _choices(_parsed(attribute.value)))
    elif _is_constant(attribute):
        yield f"{path} = {attribute.value}"
    else:
        yield f"{path}: {attribute.annotation or attribute.value}"
        if attribute.setter:
            yield f"{path} can be set to {attribute.setter.parameters[1].annotation}"


def _is_constant(item: griffe.Object) -> bool:
    return item.name.isupper()


def _parsed(expression: object) -> ast.expr:
    return ast.parse(str(expression), mode="eval").body


def _descriptor(item: griffe.Object) -> ast.Subscript | None:
    """The `Reading[...]` or `Setting[...]` that an attribute is, if any. Those take their documentation as an argument."""
    if isinstance(item, griffe.Attribute):
        for text in (str(item.annotation), str(item.value)):
            if text.startswith(("Reading[", "Setting[")):
                found = _parsed(text)
                found = found.func if isinstance(found, ast.Call) else found
                return found if isinstance(found, ast.Subscript) else None
    return None


def _choices(alias: ast.expr) -> Iterator[str]:
    if isinstance(alias, ast.BinOp):
        yield from _choices(alias.left)
        yield from _choices(alias.right)
    elif isinstance(alias, ast.Subscript) and ast.unparse(alias.value) == "Literal":
        yield from map(ast.unparse, alias.slice.elts if isinstance(alias.slice, ast.Tuple) else [alias.slice])
    elif isinstance(alias, ast.Subscript) and ast.unparse(alias).startswith("tuple[Literal"):
        assert isinstance(alias.slice, ast.Tuple)
        tag, *values = alias.slice.elts
        yield from (f"({', '.join([name, *map(ast.unparse, values)])})" for name in _choices(tag))
    else:
        yield ast.unparse(alias)
