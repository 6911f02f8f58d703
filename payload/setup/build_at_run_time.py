"""Makes a project call torch.utils.cpp_extension.load() as it would when it runs.

    build_at_run_time.py FILE OUTPUT_FOLDER

The current folder is the project's root, and FILE holds the call. A module that makes the call as
it is imported is imported. A function that makes it is called, if it needs no arguments. If it
needs some, the same goes for whatever calls that function.
"""

from __future__ import annotations

import ast
import importlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any, Callable, Iterator, NamedTuple

FOREIGN = {"build", "docs", "site-packages", "test", "tests"}


class Trigger(NamedTuple):
    file: Path
    #: The function to call after the import, or "".
    function: str


def parse(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return ast.parse("")


def calls_any(node: ast.AST, callee: str) -> bool:
    """Whether running `node` calls something whose dotted name fits the pattern `callee`."""

    def dotted(part: ast.AST) -> str:
        if isinstance(part, ast.Attribute):
            return f"{dotted(part.value)}.{part.attr}"
        return part.id if isinstance(part, ast.Name) else ""

    if isinstance(node, ast.Call) and re.fullmatch(callee, dotted(node.func)):
        return True
    is_script = isinstance(node, ast.If) and "'__main__'" in ast.dump(node.test)
    return not is_script and any(
        calls_any(child, callee)
        for child in ast.iter_child_nodes(node)
        if not isinstance(child, (ast.FunctionDef, ast.Lambda))
    )


def callee_pattern(tree: ast.Module, module: str, functions: str) -> str:
    """Matches the ways in which `tree` can name those functions of that module."""
    patterns = [rf"(.*\.)?{module}\.({functions})"]
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else []:
            if isinstance(node, ast.ImportFrom) and re.fullmatch(functions, alias.name):
                patterns += [alias.asname or alias.name] * (node.module or "").endswith(module)
            elif alias.asname and alias.name.endswith(module):
                patterns.append(rf"{alias.asname}\.({functions})")
    return "|".join(patterns)


def project_files() -> Iterator[Path]:
    for folder, folders, names in os.walk("."):
        is_environment = "pyvenv.cfg" in names or "conda-meta" in folders
        folders[:] = sorted(name for name in folders if name not in FOREIGN and name[0] != ".")
        if is_environment:
            folders.clear()
        yield from (Path(folder, name) for name in sorted(names) if name.endswith(".py"))


def triggers_in(file: Path, callee: str, depth: int = 0) -> Iterator[Trigger]:
    tree = parse(file)
    if calls_any(tree, callee):
        yield Trigger(file, "")
    for function in tree.body:
        if not isinstance(function, ast.FunctionDef) or not calls_any(function, callee):
            continue
        takes = function.args
        if len(takes.args) == len(takes.defaults) and None not in takes.kw_defaults:
            yield Trigger(file, function.name)
        elif depth < 2:
            module = file.parent.name if file.stem == "__init__" else file.stem
            for other in project_files():
                if function.name.encode() in other.read_bytes():
                    pattern = callee_pattern(parse(other), re.escape(module), function.name)
                    own = function.name if other == file else pattern
                    yield from triggers_in(other, own, depth + 1)


def import_file(file: Path) -> Any:
    """Imports from the root, or else as a script in the folder above its packages would."""
    top = file.parent
    while top != Path() and (top / "__init__.py").exists():
        top = top.parent
    parts = [part for part in file.with_suffix("").parts if part != "__init__"]
    if not all(part.isidentifier() for part in parts) or parts[0] == "src":
        parts = parts[len(top.parts) :]
    sys.path.append(str(top.resolve()))
    return importlib.import_module(".".join(parts))


def watch_builds(built: list[str], errors: list[Exception]) -> None:
    """Records each build, since projects often catch a failure and go on with slower code."""
    from torch.utils import cpp_extension

    def watched(load: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            try:
                library = load(*arguments, **options)
            except Exception as error:
                errors.append(error)
                raise
            built.append(library if isinstance(library, str) else library.__file__)
            return library

        return call

    cpp_extension.load = watched(cpp_extension.load)
    cpp_extension.load_inline = watched(cpp_extension.load_inline)


def main() -> None:
    file, output = Path(sys.argv[1]), Path(sys.argv[2])
    del sys.argv[1:]
    sys.path.insert(0, os.getcwd())
    built: list[str] = []
    errors: list[Exception] = []
    watch_builds(built, errors)
    callee = callee_pattern(parse(file), "cpp_extension", "load|load_inline")
    for trigger in dict.fromkeys(triggers_in(file, callee)):
        module = import_file(trigger.file)
        refused = trigger.function and getattr(module, trigger.function)() is False
        if errors:
            raise errors[0]
        if refused:
            sys.exit(f"RuntimeError: {trigger.function}() in {trigger.file} reports a failure")
    if not built:
        sys.exit(
            f"RuntimeError: no import, and no call without arguments, reaches load() in {file}"
        )
    (output / "result.json").write_text(json.dumps({"files": built}), encoding="utf-8")


if __name__ == "__main__":
    main()
