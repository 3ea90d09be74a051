"""Rewrite the keyword-only parameters of each public function from its options dataclass.

The signatures are explicit so that editors and type checkers see them. Run `make api` after
changing an options dataclass.
"""

import ast
import importlib
import subprocess
import sys
from annotationlib import Format, get_annotations
from pathlib import Path

SOURCE_DIRECTORY = Path(__file__).parents[1] / "src"


def format_parameters(options_class, positional_names):
    """Return the parameter list for `options_class`, and the imports that its annotations need."""
    annotations, imports = {}, set()
    for base in reversed(options_class.__mro__):
        for name, annotation in get_annotations(base, format=Format.STRING).items():
            annotations[name] = annotation, vars(sys.modules[base.__module__])
    parameters = []
    for _, field in options_class.iter_sections():
        if field.name not in positional_names:
            annotation, namespace = annotations[field.name]
            parameters.append(f"{field.name}: {annotation} = {field.default!r}")
            for node in ast.walk(ast.parse(annotation)):
                if isinstance(node, ast.Name) and node.id in namespace:
                    imports.add(f"from {namespace[node.id].__module__} import {node.id}\n")
    return parameters, imports


def update_file(path):
    """Update each function in `path` that is decorated with `document_options`."""
    source = path.read_text(encoding="utf-8")
    module, lines, imports = ast.parse(source), source.splitlines(keepends=True), set()
    import_nodes = [node for node in module.body if isinstance(node, ast.ImportFrom)]
    origins = {alias.name: node.module for node in import_nodes for alias in node.names}
    for function in reversed(module.body):
        for decorator in getattr(function, "decorator_list", ()):
            if (
                isinstance(decorator, ast.Call)
                and ast.unparse(decorator.func) == "document_options"
            ):
                class_name = ast.unparse(decorator.args[0])
                options_class = getattr(importlib.import_module(origins[class_name]), class_name)
                positional_names = [argument.arg for argument in function.args.args]
                parameters, new_imports = format_parameters(options_class, positional_names)
                function.args.kwonlyargs, function.args.kw_defaults = [], []
                function.args.kwarg = None
                lines[function.lineno - 1 : function.body[0].lineno - 1] = [
                    f"def {function.name}({ast.unparse(function.args)}, *, "
                    f"{', '.join(parameters)},) -> {ast.unparse(function.returns)}:\n"
                ]
                imports |= {line for line in new_imports if line.split()[-1] not in origins}
    lines.insert(import_nodes[-1].end_lineno, "".join(sorted(imports)))
    path.write_text("".join(lines), encoding="utf-8")


def main():
    paths = [
        path
        for path in SOURCE_DIRECTORY.rglob("*.py")
        if "\n@document_options(" in path.read_text(encoding="utf-8")
    ]
    for path in paths:
        update_file(path)
    for arguments in (["format"], ["check", "--fix", "--select", "I,F401"]):
        subprocess.run([sys.executable, "-m", "ruff", *arguments, "--quiet", *paths], check=True)


if __name__ == "__main__":
    main()
