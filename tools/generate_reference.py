"""Generate the reference pages and the notebook in docs/. Run `make api` to update them."""

import argparse
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

from nbformat import v4

import cldfdialect
import cldfdialect.commands
from cldfdialect._utils.options import describe_option
from cldfdialect.testing import check_plugin

DOCS_DIRECTORY = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- Generated from the code by `make api`. -->"


def escape_cell(text):
    return text.replace("|", "\\|").replace("%%", "%")


def format_commands():
    """Return the page that lists each command's arguments."""
    lines = [NOTICE, "", "# Command reference"]
    for module_info in pkgutil.iter_modules(cldfdialect.commands.__path__):
        module = importlib.import_module(f"cldfdialect.commands.{module_info.name}")
        parser = argparse.ArgumentParser(add_help=False)
        module.register(parser)
        lines += ["", f"## dialect.{module_info.name}", "", inspect.getdoc(module), ""]
        lines += ["| Argument | Meaning |", "|---|---|"]
        for action in parser._actions:
            value = "|".join(action.choices or ()) or action.metavar or action.dest.upper()
            usage = " ".join([", ".join(action.option_strings), value if action.nargs != 0 else ""])
            lines.append(f"| `{escape_cell(usage.strip())}` | {escape_cell(action.help)} |")
    return "\n".join(lines) + "\n"


def format_docstring(target):
    """Return the docstring of `target` in a code block, without the shared options."""
    docstring = inspect.cleandoc(target.__doc__ or "")
    if options_class := getattr(target, "options_class", None):
        names = "|".join(options_class.get_names())
        docstring = re.sub(rf"^({names}) : .*, optional\n(    .*\n)+", "", docstring, flags=re.M)
    return ["", "```text", docstring, "```"] if "\n" in docstring else ["", docstring]


def format_api():
    """Return the page that lists the public functions, their options, and the public classes."""
    members = {name: getattr(cldfdialect, name) for name in sorted(cldfdialect.__all__)}
    members["testing.check_plugin"] = check_plugin
    lines = [NOTICE, "", "# Python API reference", "", "After `import cldfdialect as cd`."]
    lines += ["", "## Functions"]
    for name, function in members.items():
        if inspect.isfunction(function):
            lines += ["", f"### cd.{name}", *format_docstring(function)]
            if options_class := getattr(function, "options_class", None):
                lines += ["", "| Keyword | Meaning |", "|---|---|"]
                for _, field in options_class.iter_sections():
                    lines.append(f"| `{field.name}` | {escape_cell(describe_option(field))} |")
    lines += ["", "## Classes"]
    for name, cls in members.items():
        if inspect.isclass(cls):
            lines += ["", f"### cd.{name}", *format_docstring(cls)]
            methods = [
                f"- `{attribute}`: {' '.join(member.__doc__.split(chr(10) * 2)[0].split())}"
                for attribute, member in vars(cls).items()
                if not attribute.startswith("_")
                and (inspect.isfunction(member) or isinstance(member, property))
                and member.__doc__
            ]
            lines += ["", *methods] if methods else []
    return "\n".join(lines) + "\n"


def format_notebook(markdown):
    """Return a page as a notebook, with a code cell for each Python block."""
    markdown = re.sub(r"```text\n[^`]*```\n|!\[.*\n", "", markdown)
    cells = []
    for index, source in enumerate(re.split(r"```python\n(.*?)```", markdown, flags=re.DOTALL)):
        if source.strip():
            create_cell = v4.new_code_cell if index % 2 else v4.new_markdown_cell
            cells.append(create_cell(source.strip(), id=f"cell-{index}"))
    return v4.writes(v4.new_notebook(cells=cells)) + "\n"


def generate_pages():
    """Return the text of each reference page, by path."""
    return {
        DOCS_DIRECTORY / "reference-commands.md": format_commands(),
        DOCS_DIRECTORY / "reference-api.md": format_api(),
        DOCS_DIRECTORY / "study.ipynb": format_notebook(
            (DOCS_DIRECTORY / "study.md").read_text(encoding="utf-8")
        ),
    }


if __name__ == "__main__":
    for path, text in generate_pages().items():
        path.write_text(text, encoding="utf-8")
