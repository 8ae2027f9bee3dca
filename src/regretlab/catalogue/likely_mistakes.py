"""What a user's file may legally do, and seldom means to. It is found in the syntax, without running it."""

import ast
from collections.abc import Collection, Iterator
from difflib import get_close_matches

MUTATORS = {"add", "append", "appendleft", "clear", "extend", "fill", "insert", "pop", "setdefault", "update"}


def unread_names(source: bytes, interface: Collection[str]) -> Iterator[str]:
    """A line for each function, constant or near miss that neither regretlab nor the file itself reads."""
    tree = ast.parse(source)
    read = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and type(node.ctx) is ast.Load}
    defined = _definitions(tree)
    absent = {name.lower(): name for name in interface if name not in defined}
    for name, node in defined.items():
        if name in interface or name in read or name.startswith("_"):
            continue
        guess = get_close_matches(name.lower(), absent, n=1, cutoff=0.75)
        if guess or name.isupper() or isinstance(node, ast.FunctionDef):
            hint = f"did you mean {absent[guess[0]]}? If not, remove it" if guess else "remove it"
            yield f"line {node.lineno}: nothing reads {name}, so it has no effect: {hint} or call it _{name}"


def kept_state(source: bytes, line: int | None) -> tuple[int, str] | None:
    """Where the function at this line, or with none any function, changes a name defined outside it."""
    tree = ast.parse(source)
    shared = _definitions(tree).keys()
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        if line and not function.lineno <= line <= (function.end_lineno or line):
            continue
        nodes = list(ast.walk(function))
        local = {node.arg for node in nodes if isinstance(node, ast.arg)}
        local |= {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
        for node in nodes:
            match node:
                case ast.Global(names=[name, *_]):
                    return node.lineno, name
                case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                    name = _owner(node)
                case ast.Attribute(attr=method) if method in MUTATORS:
                    name = _owner(node)
                case _:
                    continue
            if name in shared - local:
                return node.lineno, name
    return None


def _definitions(tree: ast.Module) -> dict[str, ast.stmt]:
    defined: dict[str, ast.stmt] = {}
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            defined[statement.name] = statement
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            stored = (n for n in ast.walk(statement) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store)
            defined |= {node.id: statement for node in stored}
    return defined


def _owner(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
