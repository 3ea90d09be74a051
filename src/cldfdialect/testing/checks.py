"""The conformance checks, and the remedy for each failure."""

import math
import pickle
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cldfdialect._utils.log import suppress_warnings
from cldfdialect.exceptions import DialectError, PluginError
from cldfdialect.model.provenance import Provenance
from cldfdialect.registry.kinds import METHOD_BY_KIND
from cldfdialect.registry.resolve import format_plugin_title, resolve_plugin, resolve_plugin_kind
from cldfdialect.testing.result import FAILED, PASSED, SKIPPED, CheckOutcome, ConformanceResult
from cldfdialect.testing.runners import RUNNERS, Outcome
from cldfdialect.testing.samples import Sample, make_edge_case_rows, make_typical_rows


class _CheckSkipped(Exception):
    """Raised by a check that does not apply to the plugin."""


class _PluginChecker:
    """The checks of one plugin. Each returns a description of the failure, or None."""

    def __init__(self, plugin: Any, kind: str, directory: Path) -> None:
        self.plugin, self.runner, self.directory = plugin, RUNNERS[kind], directory
        self.sample = Sample(make_typical_rows(), directory)

    @cached_property
    def baseline(self) -> Outcome:
        return self.runner.run(self.plugin, self.sample)

    def check_shapes(self) -> str | None:
        return None if self.baseline else "It gives nothing on an atlas with three clear areas."

    def check_symmetry(self) -> str | None:
        if self.runner.iter_matrices is None:
            raise _CheckSkipped("Nothing that this kind of plugin returns must be symmetric.")
        for matrix in self.runner.iter_matrices(self.plugin, self.sample):
            if not (is_symmetric := np.isclose(matrix, matrix.T, equal_nan=True)).all():
                a, b = np.argwhere(~is_symmetric)[0]
                return f"[{a}, {b}] is {matrix[a, b]:g}, and [{b}, {a}] is {matrix[b, a]:g}."
        return None

    def check_edge_cases(self) -> str | None:
        for description, rows in make_edge_case_rows().items():
            try:
                self.runner.run(self.plugin, Sample(rows, self.directory))
            except PluginError as error:
                return f"With {description}: {error}"
            except DialectError:
                continue  # Rejecting the input with a clear error conforms.
        return None

    def check_determinism(self) -> str | None:
        return _describe_difference(
            self.baseline, self.runner.run(self.plugin, self.sample), "A second run"
        )

    def check_order(self) -> str | None:
        if getattr(self.plugin, "depends_on_order", False):
            raise _CheckSkipped("The plugin declares `depends_on_order`.")
        reversed_outcome = self.runner.run(self.plugin, self.sample.reverse_order())
        return _describe_difference(
            self.baseline, reversed_outcome, "The same atlas in reverse order"
        )

    def check_pickling(self) -> str | None:
        copy = pickle.loads(pickle.dumps(self.plugin))
        return _describe_difference(
            self.baseline, self.runner.run(copy, self.sample), "A pickled copy"
        )


def _describe_difference(first: Outcome, second: Outcome, description: str) -> str | None:
    """Describe the first value on which `first` and `second` differ; None if they are equal."""
    for key in first | second:
        a, b = first.get(key), second.get(key)
        if isinstance(a, float) and isinstance(b, float):
            if math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-6) or (math.isnan(a) and math.isnan(b)):
                continue
        elif a == b:
            continue
        location = f"sites {sorted(key)}" if isinstance(key, frozenset) else key
        return f"{description} gives {b} instead of {a}, for {location}."
    return None


def run_conformance_checks(plugin: object, kind: str | None = None) -> ConformanceResult:
    """Run all checks on `plugin`. `kind` is inferred if it is None."""
    kind = kind or resolve_plugin_kind(plugin)
    instance = resolve_plugin(kind, plugin)
    with tempfile.TemporaryDirectory() as directory, suppress_warnings():
        checker = _PluginChecker(instance, kind, Path(directory))
        shapes = _run_check(
            "shapes",
            checker.check_shapes,
            f"{METHOD_BY_KIND[kind]}() must return {checker.runner.expected_output}.",
        )
        outcomes = [shapes, _run_check("symmetry", checker.check_symmetry, _FIXES["symmetry"])]
        # Edge cases run before the determinism check, which then detects state that they leave.
        dependent_checks = {
            "edge cases": checker.check_edge_cases,
            "determinism": checker.check_determinism,
            "order": checker.check_order,
            "pickling": checker.check_pickling,
        }
        for name, check in dependent_checks.items():
            skipped = CheckOutcome(name, SKIPPED, "The shapes must be right first.")
            outcomes.append(
                skipped if shapes.status == FAILED else _run_check(name, check, _FIXES[name])
            )
    return ConformanceResult(format_plugin_title(instance), tuple(outcomes), Provenance())


def _run_check(name: str, check: Callable[[], str | None], fix: str) -> CheckOutcome:
    try:
        problem = check()
    except _CheckSkipped as reason:
        return CheckOutcome(name, SKIPPED, str(reason))
    except DialectError as error:
        problem = str(error)
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
    return (
        CheckOutcome(name, FAILED, " ".join(problem.split()), fix)
        if problem
        else CheckOutcome(name, PASSED)
    )


_FIXES = {
    "symmetry": "Compute each pair once and mirror it, or return (matrix + matrix.T) / 2.",
    "edge cases": "Guard divisions, logarithms and look-ups, or raise a DialectError that tells "
    "the user what is missing.",
    "determinism": "Draw random numbers only from the input's `run.random()`, and keep nothing "
    "between calls, on the object or in a global.",
    "order": "Break ties by content, never by position, and give no meaning to an index. If the "
    "method itself depends on order, set `depends_on_order = True` on the class.",
    "pickling": "Define the class at the top level of a module, and keep lambdas, open files and "
    "locks out of its fields: create them inside the method.",
}
