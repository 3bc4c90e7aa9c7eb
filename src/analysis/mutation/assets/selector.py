"""Runs one mutant of a source; see schema.rs. Given -1, it names each mutant that compiles."""

from __future__ import annotations

import os
import sys
import threading
from types import CodeType, FrameType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import TraceFunction

    # The bytes to replace, their replacement, and the line on which their statement starts.
    Patch = tuple[int, int, str, int]


def compiled(source: str, patch: Patch) -> CodeType:
    start, end, replacement, _ = patch
    text = source.encode()
    return compile((text[:start] + replacement.encode() + text[end:]).decode(), "mutant", "exec", dont_inherit=True)


def announce(mutant: int) -> None:
    os.write(2, b"casecheck-reached %d\n" % mutant)


def announce_lines(patches: list[Patch]) -> None:
    waiting: dict[int, list[int]] = {}
    for mutant, patch in enumerate(patches, 1):
        waiting.setdefault(patch[3], []).append(mutant)

    def trace(frame: FrameType, _event: str, _value: object) -> TraceFunction | None:
        if frame.f_code.co_filename != "mutant":
            return None
        for mutant in waiting.pop(frame.f_lineno, ()):
            announce(mutant)
        return trace

    threading.settrace(trace)
    sys.settrace(trace)


def run(source: str, patches: list[Patch]) -> None:
    with open("casecheck-mutant") as file:
        selected = int(file.read())
    if selected < 0:
        for mutant, patch in enumerate(patches, 1):
            try:
                compiled(source, patch)
            except SyntaxError:
                continue
            announce(mutant)
        return
    code = compiled(source, patches[selected - 1] if 0 < selected <= len(patches) else (0, 0, "", 0))
    if selected == 0:
        announce_lines(patches)
    main = ModuleType("__main__")
    main.__file__ = __file__
    sys.modules["casecheck_selector"], sys.modules["__main__"] = sys.modules["__main__"], main
    exec(code, main.__dict__)
