"""Forks a copy of a started interpreter for each input of a search.

Descriptor 3 carries one byte for each request, and a wait status for each reply.
"""

import atexit
import gc
import os
import sys
from types import CodeType, ModuleType

CONTROL = 3


def preload(code: CodeType, folder: str) -> None:
    """Imports the library modules that the script names, so that no copy has to."""
    library = set(getattr(sys, "stdlib_module_names", ())) - {"this", "antigravity"}
    for name in library.intersection(code.co_names):
        if not os.path.exists(os.path.join(folder, name + ".py")):
            try:
                __import__(name)
            except ImportError:
                continue


def run(code: CodeType, path: str) -> int:
    """Runs the script, then does the part of shutting down that can print."""
    main = ModuleType("__main__")
    main.__file__ = path
    sys.modules["__main__"] = main
    status = 0
    try:
        exec(code, vars(main))  # noqa: S102
    except SystemExit as stop:
        status = 0 if stop.code is None else stop.code if isinstance(stop.code, int) else 1
    threading = sys.modules.get("threading")
    if threading is not None:
        threading._shutdown()
    atexit._run_exitfuncs()
    if not sys.stdout.closed:
        sys.stdout.flush()
    vars(main).clear()
    return status


def serve(path: str) -> None:
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    folder = os.path.dirname(path)
    sys.argv, sys.path[0] = [path], folder
    preload(code, folder)
    getattr(gc, "freeze", gc.collect)()
    status = 0
    while os.write(CONTROL, status.to_bytes(4, sys.byteorder)) and os.read(CONTROL, 1):
        child = os.fork()
        if child == 0:
            os.close(CONTROL)
            exit_code = 1
            try:
                exit_code = run(code, path)
            finally:
                os._exit(exit_code & 0xFF)
        status = os.waitpid(child, 0)[1]


serve(sys.argv[1])
