"""Compiles a submission's files, and looks for the modules that they import. It runs none of them.

Arguments: the search path, then each file's path and its name in messages.
"""

import ast
import os
import py_compile
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec

SYNTAX_ERROR, MISSING_MODULE = 3, 4


def imported(node: ast.stmt) -> "list[str]":
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module]
    return []


def main() -> int:
    search = sys.argv[1].split(os.pathsep)
    missing = []
    for path, name in zip(sys.argv[2::2], sys.argv[3::2]):
        with open(path, encoding="utf-8") as file:
            text = file.read()
        try:
            py_compile.compile(path, doraise=True)
        except py_compile.PyCompileError as failure:
            error = failure.exc_value
            line, column = getattr(error, "lineno", None) or 1, getattr(error, "offset", None) or 1
            print(f"{name}:{line}: error: {getattr(error, 'msg', error)}")
            for shown in text.split("\n")[line - 1 : line]:
                print(f"    {shown.expandtabs()}\n    {' ' * len(shown[: column - 1].expandtabs())}^")
            return SYNTAX_ERROR
        for node in ast.parse(text).body:
            for module in (dotted.split(".")[0] for dotted in imported(node)):
                if module not in sys.modules and not PathFinder.find_spec(module, search) and not find_spec(module):
                    missing.append(f"{name}:{node.lineno} imports {module}, which is neither handed in nor installed")
    print("".join(missing[:1]))
    return MISSING_MODULE if missing else 0


sys.exit(main())
