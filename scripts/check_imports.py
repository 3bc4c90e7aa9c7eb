"""Holds src/ to the rules of docs/architecture.md.

No files import each other in a circle, no module imports from a later layer of lib.rs, and only a few
name Snake.
"""

import graphlib
import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"

MAY_NAME_SNAKE = [
    "snake/",
    "plan/",
    "commands/init.rs",
    "commands/solve.rs",
    "commands/import/",
    "report/html/",
    "fuzzing.rs",
    "lib.rs",
]
# `#[path]` gives these modules other names.
ALIASES = {"system": "unix", "tree": "linux"}

Module = tuple[str, ...]


def module_of(file: Path) -> Module:
    parts = file.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def code_of(file: Path) -> str:
    """Gives the file without its comments and its tests."""
    before_tests = file.read_text().split("#[cfg(test)]\nmod tests")[0]
    return re.sub(r"(?m)^\s*//.*", "", before_tests)


def paths_in(code: str) -> list[list[str]]:
    """Lists every path in the code, with each item of `a::{b, c}` as a path of its own."""
    group = r"([\w:]+)::\{([^}]*)\}"
    paths = [path.split("::") for path in re.findall(r"\w+(?:::\w+)+", re.sub(group, "", code))]
    for prefix, items in re.findall(group, code):
        paths += [f"{prefix}::{item}".split("::") for item in re.findall(r"[\w:]+", items)]
    return paths


def resolve(path: list[str], importer: Module, modules: dict[Module, Path]) -> Module:
    """Gives the deepest module that a path leads to. A path into another crate leads nowhere."""
    module = () if path[0] == "crate" else importer
    for name in path[1:] if path[0] == "crate" else path:
        child = (*module, ALIASES.get(name, name))
        if name == "super":
            module = module[:-1]
        elif child in modules:
            module = child
        else:
            break
    return module


def imports() -> dict[Module, set[Module]]:
    files = [file for file in SOURCE.rglob("*.rs") if file.name not in ("main.rs", "tests.rs")]
    modules = {module_of(file): file for file in files}
    graph = {}
    for module, file in modules.items():
        graph[module] = {resolve(path, module, modules) for path in paths_in(code_of(file))} - {module}
    return graph


def layers() -> dict[str, int]:
    """Each paragraph of `mod` lines in lib.rs is one layer."""
    paragraphs = (SOURCE / "lib.rs").read_text().split("\n\n")
    return {name: index for index, text in enumerate(paragraphs) for name in re.findall(r"mod (\w+);", text)}


def complaints() -> list[str]:
    graph, layer = imports(), layers()
    found = []
    for module, targets in graph.items():
        for target in targets:
            if module and target and layer[target[0]] > layer[module[0]]:
                found.append(f"{'::'.join(module)} imports {'::'.join(target)}, which is in a later layer")
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        found.append("these import each other: " + ", ".join("::".join(module) for module in error.args[1]))
    for file in SOURCE.rglob("*.rs"):
        name = file.relative_to(SOURCE).as_posix()
        if re.search(r"\bsnake::", code_of(file)) and not name.startswith(tuple(MAY_NAME_SNAKE)):
            found.append(f"{name} names Snake; use a role")
    return found


if problems := complaints():
    sys.exit("\n".join(problems))
print("imports run one way")
