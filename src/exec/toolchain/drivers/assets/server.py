"""Forks a fresh `python3 SOURCE` for each run; see process/unix/protocol.rs.

It imports almost nothing itself, so that a solution finds the modules that it would find cold.
"""

import _ast
import _socket
import _thread
import gc
import io
import os
import sys

# Importing these has no effect that a fork would carry over: `random` reseeds itself in the child.
PRELOADABLE = """
    abc array bisect cmath collections copy dataclasses datetime decimal enum fractions functools
    heapq itertools json math numbers operator queue random re statistics string struct threading
    time traceback typing
""".split()
# Freeing more objects than this takes time that a judge would count.
FEW_OBJECTS = 20_000

Module = type(sys)


def may_be_module(name: str) -> bool:
    return "." not in name or name.endswith((".py", ".pyc", ".so"))


def preload(tree: _ast.Module, folder: str) -> None:
    """Imports what the source surely imports, unless a file of the user's hides a standard module."""
    standard = getattr(sys, "stdlib_module_names", PRELOADABLE)
    for own in filter(os.path.isdir, [folder, *os.environ.get("PYTHONPATH", "").split(os.pathsep)]):
        if any(name.partition(".")[0] in standard and may_be_module(name) for name in os.listdir(own)):
            return
    for statement in tree.body:
        names = []
        if isinstance(statement, _ast.Import):
            names = [alias.name for alias in statement.names]
        elif isinstance(statement, _ast.ImportFrom) and statement.module and not statement.level:
            names = [statement.module]
        for name in names:
            if name in PRELOADABLE:
                __import__(name)


def serve() -> None:
    """Returns in each child, with its standard descriptors and its arguments in place."""
    runner = _socket.socket(fileno=0)
    space = _socket.CMSG_SPACE(12)
    while True:
        header, control = runner.recvmsg(4, space)[:2]
        if not control:
            os._exit(0)
        length = int.from_bytes(header, sys.byteorder)
        words = runner.recv(length, _socket.MSG_WAITALL).split(b"\0")[:-1] if length else []
        streams = memoryview(control[0][2]).cast("i")
        child = os.fork()
        for index, stream in enumerate(streams):
            if child == 0:
                os.dup2(stream, index)
            os.close(stream)
        if child == 0:
            runner.detach()
            os.setpgid(0, 0)
            sys.argv[len(sys.argv) - len(words) :] = map(os.fsdecode, words)
            return
        runner.sendall(b"".join(number.to_bytes(8, sys.byteorder) for number in wait_for(child)))


def wait_for(child: int) -> "tuple[int, int, int, int]":
    _, status, usage = os.wait4(child, 0)
    # The runner ends any survivors.
    try:
        os.waitpid(-1, os.WNOHANG)
        has_survivors = 1
    except ChildProcessError:
        has_survivors = 0
    return status, round((usage.ru_utime + usage.ru_stime) * 1e6), usage.ru_maxrss * 1024, has_survivors


def reopen_standard_streams() -> None:
    """The old objects remember what they learnt of the old descriptors, such as whether they seek."""
    for index, name in enumerate(["stdin", "stdout", "stderr"]):
        old = getattr(sys, name)
        # As at a start, the size of the buffer follows from the descriptor.
        is_buffered = index == 0 or not old.write_through
        buffer = open(index, "wb" if index else "rb", -1 if is_buffered else 0, closefd=False)  # noqa: SIM115
        getattr(buffer, "raw", buffer).name = f"<{name}>"  # type: ignore[misc]
        new = io.TextIOWrapper(buffer, old.encoding, old.errors, "\n", old.line_buffering, old.write_through)
        new.mode = old.mode  # type: ignore[misc]
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)


def freeze() -> None:
    """Hides all objects so far from the collector, which would touch, and so copy, their pages."""
    if hasattr(gc, "freeze"):
        gc.freeze()


def skip_idle_teardown() -> None:
    """Ends the process, unless the interpreter's own ending, which is slow, could do anything visible."""
    if not hasattr(gc, "freeze") or _thread._count():
        return
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    objects = gc.get_objects()
    if len(objects) > FEW_OBJECTS:
        return
    if any(hasattr(kind, "__del__") or "weakref" in str(kind) for kind in set(map(type, objects))):
        return
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except (OSError, ValueError):
        return
    os._exit(0)


def main() -> None:
    del sys.argv[0]
    path = sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    with open(path, "rb") as file:
        source = file.read()
    code = compile(source, path, "exec", dont_inherit=True)
    preload(compile(source, path, "exec", _ast.PyCF_ONLY_AST), sys.path[0])  # type: ignore[arg-type]
    freeze()
    serve()
    reopen_standard_streams()
    freeze()
    # Made after the freeze, or its objects would never be finalised.
    solution = Module("__main__")
    loader = type(globals()["__loader__"])("__main__", path)
    vars(solution).update(
        __file__=path, __builtins__=sys.modules["builtins"], __cached__=None, __loader__=loader, __annotations__={}
    )
    sys.modules["__main__"] = solution
    modules, streams = len(sys.modules), (sys.stdout, sys.stderr)
    try:
        exec(code, vars(solution))
    except SystemExit as request:
        if request.code is not None and (type(request.code), request.code) != (int, 0):
            raise
    except BaseException as error:
        frames = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)
    if len(sys.modules) == modules and (sys.stdout, sys.stderr) == streams:
        skip_idle_teardown()


main()
