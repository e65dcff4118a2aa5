"""Reports a syntax error as a compiler would, and runs nothing."""

import sys


def check(path: str) -> int:
    with open(path, "rb") as source:
        text = source.read()
    try:
        compile(text, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        sys.excepthook(type(error), error.with_traceback(None), None)
        return 1
    return 0


sys.exit(check(sys.argv[1]))
