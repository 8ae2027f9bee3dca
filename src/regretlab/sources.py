"""Which of the project's code a function can reach, and a digest of it, so that nothing stale is reused.

In the library the unit is a top-level statement. A study's or a user's module counts whole, since it may wire
itself up in ways that no reader of syntax can follow. Comments, layout and error messages do not count.
"""

import ast
import hashlib
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from glob import iglob
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent
Name = tuple[str, ...]  # a dotted name, such as ("radii", "chi2_radius"); () is a whole module
Imports = dict[str, list[tuple[str, Name]]]  # a local name → the modules and names that it may stand for
STUDIES = f"{PACKAGE.name}.studies."
A_FILE = ".py"  # stands among a registry's names for its `from_file`
CHECKS = ("_require", "refuse", "_hinted")  # functions of the library whose last argument is a message
_stamps: dict[Path, tuple[int, ...]] = {}


def digest(*texts: str, files: Iterable[Path] = ()) -> str:
    """Sixteen hex digits that change with the texts and the files' contents, but not with their location."""
    return hashlib.sha256("\0".join([*texts, *map(_file_digest, files)]).encode()).hexdigest()[:16]


def _file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def stamp(file: Path) -> tuple[int, ...]:
    """What any edit changes, even one that is undone."""
    status = file.stat()
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size


def watch(folder: Path) -> None:
    """Call this before importing from the folder, so that `Code.edited` can tell what was loaded."""
    # Unlike `Path.rglob`, this follows links and skips hidden files, such as an editor's.
    for name in iglob("**/*.py", root_dir=folder, recursive=True):  # noqa: PTH207
        _stamps.setdefault(folder / name, stamp(folder / name))


class Code:
    """All that these functions, modules and scripts can reach inside `regretlab`, studies included.

    Of a `Registry` it takes the entries that are in `names` or that the code spells out, or with no `names`
    every entry. Compiled code holds its error messages, and so asks for `messages`.
    """

    def __init__(
        self,
        *roots: Any,
        scripts: Iterable[str | bytes] = (),
        names: Iterable[str] | None = None,
        messages: bool = False,
    ) -> None:
        self.names, self.modules = set(names or ()), set[_Module]()
        self._takes_all, self._messages = names is None, messages
        self._texts, self._visited = set[str](), set[tuple[_Module, Name]]()
        self._unnamed: list[tuple[str, _Module, ast.AST]] = []
        self._pending = [*map(_place_of, roots), *((_script(text), ()) for text in scripts)]
        while self._pending:
            self._visit(*self._pending.pop())
            if not self._pending:
                self._take_named_entries()
        self.digest = digest(*sorted(self._texts))

    def edited(self) -> list[Path]:
        """The files that may differ from what this process loaded. With any, the digest is of other code."""
        return sorted(m.file for m in self.modules if m.file and _stamps.get(m.file) != stamp(m.file))

    def _visit(self, module: "_Module | None", name: Name) -> None:
        if module is None or (module, name) in self._visited:
            return
        self._visited.add((module, name))
        if module not in self.modules:
            self.modules.add(module)
            self._take(module, module.always_run)
            self._pending += [(_module(loaded), ("__name__",)) for loaded in module.loads]
        if not name or name == ("globals",):
            self._pending += [(module, (each,)) for each in [*module.definitions, *module.imports]]
            return
        if name[0] in module.definitions:
            self._take(module, module.definitions[name[0]])
        self._follow(module, module.imports, name)
        if module.is_package:
            self._pending.append((_module(f"{module.name}.{name[0]}"), name[1:]))

    def _follow(self, module: "_Module", imports: Imports, name: Name) -> None:
        for home, original in imports.get(name[0], ()):
            self._texts.add(f"{module.name}: {name[0]} is {home} {original}")
            self._pending.append((_module(home), original + name[1:]))
        self._pending += [(_module(home), name) for home, _ in imports.get("*", ())]

    def _take(self, module: "_Module", node: ast.AST, key: str = "") -> None:
        part = _part(node, module.package, self._messages)
        self._texts.add(f"{module.name}: {key} {part.text}")
        self.names |= part.strings - {A_FILE}  # only a task's own files ask for `from_file`
        self._unnamed += [(name, module, entry) for name, entry in part.entries]
        for name in _outer_names(module, part):
            self._pending.append((module, name))
            self._follow(module, part.imports, name)

    def _take_named_entries(self) -> None:
        waiting, self._unnamed = self._unnamed, []
        named = set(self.names)
        for key, module, entry in waiting:
            if self._takes_all or key in named:
                self._take(module, entry, key)
            else:
                self._unnamed.append((key, module, entry))


class _Module:
    """A module's top-level statements, by the names that they define."""

    def __init__(self, name: str, source: str | bytes, file: Path | None = None) -> None:
        self.name, self.file = name, file
        self.is_package = not source or (file is not None and file.name == "__init__.py")
        self.package = name if self.is_package else name.rpartition(".")[0]
        self.definitions: dict[str, ast.Module] = defaultdict(lambda: ast.Module([], []))
        self.always_run = ast.Module([], [])
        self.imports: Imports = defaultdict(list)
        if name == PACKAGE.name:  # which imports its public names on first use
            self.imports.update({key: [(home, (key,))] for key, home in sys.modules[name]._HOMES.items()})
        body = [each for each in ast.parse(source, str(file)).body if not _is_for_a_command(each)]
        for statement in body:
            self._file(statement)
        if not name or name.startswith(STUDIES):
            self.always_run.body = body
            self.definitions.clear()
        # The modules of studies that importing this one runs, whether or not it uses them.
        loads = [".".join((home, *rest)) for each in self.imports.values() for home, rest in each]
        loads += [each.rpartition(".")[0] for each in (name, *loads)]
        self.loads = {each for each in loads if each.startswith(STUDIES)}

    def _file(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Import() | ast.ImportFrom():
                _note_import(statement, self.package, self.imports)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                # Under `@overload(f)` or `@f.register`, a function is part of this module's f.
                used = {n.id for d in statement.decorator_list for n in ast.walk(d) if type(n) is ast.Name}
                for owner in {name, *(used & self.definitions.keys())}:
                    self.definitions[owner].body.append(statement)
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                self.definitions[name].body.append(statement)
            case ast.Expr(value=ast.Constant()):
                pass
            case _:
                self.always_run.body.append(statement)
                for node in ast.walk(statement):
                    if isinstance(node, ast.Import | ast.ImportFrom):
                        _note_import(node, self.package, self.imports)


class _Part:
    """A statement's syntax as text, which is the same in every version of Python, and what it mentions."""

    def __init__(self, node: ast.AST, package: str, messages: bool) -> None:
        self.names, self.strings = set[Name](), set[str]()
        self.imports: Imports = defaultdict(list)
        self.entries: list[tuple[str, ast.AST]] = []  # of a registry
        self._package, self._messages = package, messages
        self._skips_our_messages = bool(package) and not f"{package}.".startswith(STUDIES) and not messages
        self.text = digest(self._read(node))

    def _read(self, node: Any) -> str:
        match node:
            case ast.Name() | ast.Attribute() if name := _dotted(node):
                self.names.add(name)
                return ".".join(name)
            case ast.Constant(value=value):
                self.strings.update([value] if isinstance(value, str) else [])
                return repr(value)
            case list():
                return ",".join(self._read(each) for each in node if not _is_docstring(each))
            case ast.Raise(exc=ast.Call(func=kind, args=values)) if not self._messages:
                return f"raise {_dotted(kind)} {'' if any(map(_has_text, values)) else self._read(values)}"
            case ast.Assert(test=test) if not self._messages:
                return f"assert {self._read(test)}"
            case ast.Call(func=ast.Name(id="InputError")) if not self._messages:
                return "InputError"
            case ast.Call(func=ast.Name(id=name) as check) if name in CHECKS and self._skips_our_messages:
                return self._read([check, *node.args[:-1]])
            case ast.Call(func=ast.Attribute(attr="warning")) if not self._messages:
                return "warning"
            case ast.Call(func=ast.Name(id="Registry"), args=[_, ast.Dict() as table]) if _is_spelt(table):
                self.entries += [(ast.literal_eval(k), v) for k, v in zip(table.keys, table.values)]  # type: ignore[arg-type]  # noqa: B905
                self.entries += [(A_FILE, keyword) for keyword in node.keywords]
                return self._read(node.func)
            case ast.Import() | ast.ImportFrom():
                _note_import(node, self._package, self.imports)
        if not isinstance(node, ast.AST):
            return repr(node)
        return f"{type(node).__name__}({';'.join(self._fields(node))})"

    def _fields(self, node: ast.AST) -> Iterator[str]:
        for field, value in ast.iter_fields(node):
            is_hint = field == "returns" or (field == "annotation" and isinstance(node, ast.arg))
            if value not in (None, []) and not is_hint:
                yield f"{field}={self._read(value)}"


_part = cache(_Part)


@cache
def _outer_names(module: _Module, part: _Part) -> list[Name]:
    """Those of its names that may lead to other code. Most are local variables."""
    outer = {"globals", *module.definitions, *module.imports, *part.imports}
    return [name for name in part.names if name[0] in outer or "*" in outer or module.is_package]


def _dotted(node: ast.AST) -> Name:
    if isinstance(node, ast.Attribute) and (owner := _dotted(node.value)):
        return (*owner, node.attr)
    return (node.id,) if isinstance(node, ast.Name) else ()


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_for_a_command(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=test, orelse=[]):
            return ast.unparse(test) == "__name__ == '__main__'"
    return False


def _has_text(node: ast.AST) -> bool:
    """A call may well return some."""
    return any(isinstance(n, ast.Call) or isinstance(getattr(n, "value", 0), str) for n in ast.walk(node))


def _is_spelt(table: ast.Dict) -> bool:
    return all(isinstance(key, ast.Constant) for key in table.keys)


def _note_import(node: ast.Import | ast.ImportFrom, package: str, imports: Imports) -> None:
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            home = resolve_name("." * node.level + (node.module or ""), package or "script")
            imports[alias.asname or alias.name].append((home, (alias.name,)))
        else:
            home = alias.name if alias.asname else alias.name.partition(".")[0]
            imports[alias.asname or home].append((home, ()))


def _place_of(root: Any) -> tuple[_Module | None, Name]:
    """A module's name, or a function or class. One from outside the package counts with its whole file."""
    if isinstance(root, str):
        return _module(root), ()
    if module := _module(root.__module__):
        return module, (root.__qualname__.partition(".")[0],)
    home = sys.modules.get(root.__module__)
    if source := getattr(home, "__source__", None):
        return _script(source), ()
    file = Path(getattr(home, "__file__", None) or "")
    return _script(file.read_bytes()) if file.suffix == ".py" else None, ()


@cache
def _script(source: str | bytes) -> _Module:
    return _Module("", source)


@cache
def _module(name: str) -> _Module | None:
    stems = _stems(name)
    for file in (file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py"))):
        if file.is_file():
            return _Module(name, file.read_bytes(), file)
    return _Module(name, "") if any(stem.is_dir() for stem in stems) else None


def _stems(name: str) -> list[Path]:
    """Where a module of the package may be, without its ending. Nothing is imported to find it."""
    parent, _, last = name.rpartition(".")
    if name.partition(".")[0] != PACKAGE.name or name == __name__:  # no result depends on this module
        return []
    folders = getattr(sys.modules.get(name), "__path__", None)
    return [Path(folder) for folder in folders] if folders else [stem / last for stem in _stems(parent)]
