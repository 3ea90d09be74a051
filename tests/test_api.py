"""The public functions match their options dataclasses, their commands and the reference pages."""

import doctest
import inspect
import runpy
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import cldfdialect as cd
from cldfdialect.cli.messages import translate_parameters
from cldfdialect.testing import check_plugin

MEMBERS = {name: getattr(cd, name) for name in cd.__all__}
FUNCTIONS = {name: member for name, member in MEMBERS.items() if inspect.isfunction(member)}
FUNCTIONS["check_plugin"] = check_plugin
ANALYSES = [name for name, function in FUNCTIONS.items() if hasattr(function, "options_class")]


@pytest.mark.parametrize("name", ANALYSES)
def test_signature_matches_options_class(name):
    function = FUNCTIONS[name]
    parameters = inspect.signature(function).parameters
    expected = {field.name: field.default for _, field in function.options_class.iter_sections()}
    actual = {
        parameter.name: parameter.default
        for parameter in parameters.values()
        if parameter.kind is not parameter.POSITIONAL_OR_KEYWORD or parameter.name in expected
    }
    assert actual == expected, "run `make api`"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_annotated_and_documented(name):
    function = FUNCTIONS[name]
    lines = inspect.getdoc(function).splitlines()
    documented = {n for line in lines if " : " in line for n in line.split(" : ")[0].split(", ")}
    for parameter in inspect.signature(function).parameters.values():
        assert parameter.kind is not parameter.VAR_KEYWORD
        assert parameter.annotation is not parameter.empty
        assert parameter.name in documented


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_docstring_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function = FUNCTIONS[name]
    test = doctest.DocTestParser().get_doctest(function.__doc__, {name: function}, name, None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert outcome.attempted > 0
    assert outcome.failed == 0


def test_version_matches_distribution():
    assert cd.__version__ == metadata.version("cldfdialect")


def test_reference_pages_are_current():
    generator = runpy.run_path(Path(__file__).parents[1] / "tools" / "generate_reference.py")
    for path, expected in generator["generate_pages"]().items():
        assert path.read_text(encoding="utf-8") == expected, "run `make api`"


def test_error_names_parameter_in_python_and_flag_in_command(cli):
    with pytest.raises(cd.DialectError, match="`min_frequency` must be at least 0, not -1"):
        cd.correspondences("demo", min_frequency=-1)
    result = cli("correspondences", "demo", "--min-frequency=-1")
    assert "Error: --min-frequency must be at least 0, not -1" in result.err


def test_integer_option_rejects_other_types():
    with pytest.raises(cd.DialectError, match="`areas` must be an integer, not '3'"):
        cd.cluster("demo", areas="3")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Pass `data='numbers'`.", "Pass --data numbers."),
        ("`transpose=True` or `symbols=False`", "--transpose or --no-symbols"),
        ("`title='a b'` and `jobs=2`", "--title 'a b' and --jobs 2"),
        ("The form t`a` and `unknown`", "The form t`a` and `unknown`"),
    ],
)
def test_parameters_are_translated_to_flags(message, expected):
    assert translate_parameters(message) == expected


@pytest.mark.slow
def test_importing_commands_imports_no_heavy_library_and_sets_no_variable():
    program = """
import importlib, os, pkgutil, sys
environment = dict(os.environ)
import cldfdialect.commands as commands
for module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{module.name}")
print(sorted({"numpy", "numba", "pandas", "matplotlib"} & sys.modules.keys()))
print(environment == dict(os.environ))
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.split() == ["[]", "True"]
