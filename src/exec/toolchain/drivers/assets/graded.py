"""usage: graded.py SOLUTION GRADER...

Runs the first grader as the main program. A grader imports the solution under the task's name, so
the solution stands for any module that a grader imports and that is not there.
"""

from __future__ import annotations

import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import FrameType

SOLUTION, *GRADERS = sys.argv[1:]


def spec_of(name: str, path: str) -> ModuleSpec:
    spec = importlib.util.spec_from_file_location(name, path, loader=SourceFileLoader(name, path))
    assert spec is not None
    return spec


def name_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def importing_file() -> str:
    frame: FrameType | None = sys._getframe(2)
    while frame is not None and "importlib" in frame.f_code.co_filename:
        frame = frame.f_back
    return frame.f_code.co_filename if frame else ""


class Finder:
    has_found_solution = False

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> ModuleSpec | None:
        for grader in GRADERS:
            if name == name_of(grader):
                return spec_of(name, grader)
        if "." in name or importing_file() not in GRADERS:
            return None
        self.has_found_solution = True
        # Only now, or a file beside the solution with the task's name would be run in its place.
        sys.path.append(os.path.dirname(SOLUTION))
        return spec_of(name, SOLUTION)


def run_grader() -> None:
    finder = Finder()
    sys.meta_path.append(finder)
    spec = spec_of("__main__", GRADERS[0])
    grader = importlib.util.module_from_spec(spec)
    sys.modules["__main__"] = sys.modules[name_of(GRADERS[0])] = grader
    sys.argv = GRADERS[:1]
    try:
        SourceFileLoader("__main__", GRADERS[0]).exec_module(grader)
    finally:
        if not finder.has_found_solution:
            sys.exit("the grader never imported the solution; import it under a name that no module has")


run_grader()
