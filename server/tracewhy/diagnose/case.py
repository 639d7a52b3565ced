"""One question put to the ranker, with all that is known before anything is scored."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any, TypeVar, cast

from tracewhy.diagnose.operands import Operand
from tracewhy.diagnose.stacks import ErrorStack, ProjectFrame, read_stacks
from tracewhy.diagnose.symptom import Symptom
from tracewhy.diagnose.text_search import TextSearch
from tracewhy.diagnose.texts import is_described, text_fields
from tracewhy.diagnose.value_flow import follow_values
from tracewhy.diagnose.value_graph import ValueGraph
from tracewhy.guard import Guard
from tracewhy.knowledge.calls import TEMPLATE_ENDINGS
from tracewhy.knowledge.inputs import InputKind
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.model import Definition, DefinitionKind, Error, FailedTest, Failure, Location, Origin, Report
from tracewhy.recording import Recording
from tracewhy.recording.coverage import Coverage, Spectrum
from tracewhy.recording.observed import Observed
from tracewhy.recording.trials import Reruns
from tracewhy.semantics.call_graph import CallGraph
from tracewhy.semantics.routes import Route, Routes
from tracewhy.semantics.search import Search
from tracewhy.semantics.symbols import Symbols
from tracewhy.syntax.body import Body
from tracewhy.syntax.languages import PYTHON, TextKind, is_test, language_of, text_kind
from tracewhy.workspace import Workspace
from tracewhy.workspace.git.history import Change

T = TypeVar("T")

_BLAMED_FILES = 6
_REACHED_FUNCTIONS = 60
_NEAR_FUNCTIONS = 20
_CLASS_ATTRIBUTES = 30
_PACKAGE = re.compile(r"(?:node_modules|site-packages)/@?(\w+)")
_FILE_NAME = re.compile(r"""["'](?:\.{0,2}/)*([\w/.-]{1,200}\.\w{2,6})["']""")


@dataclass(frozen=True, eq=False)
class Case:
    workspace: Workspace
    symbols: Symbols
    calls: CallGraph
    search: Search
    failure: Failure | None
    prose: str
    kind: InputKind
    stacks: tuple[ErrorStack, ...]  # the one nearest to the cause comes first
    graphs: tuple[ValueGraph, ...]  # of the first two stacks
    text: TextSearch
    null: str  # what the failing code's language calls no value
    coverage: Coverage | None = None
    since: str | None = None
    reruns: Reruns = field(default_factory=Reruns)
    warnings: tuple[Error, ...] = ()  # that were printed beside the failure
    _views: dict[object, Any] = field(default_factory=dict)

    def view(self, make: Callable[[Case], T]) -> T:
        """`make(self)`, made once, so that the rules which ask the same questions share one search."""
        if make not in self._views:
            self._views[make] = make(self)
        return cast(T, self._views[make])

    @property
    def frames(self) -> tuple[ProjectFrame, ...]:
        return self.stacks[0].frames if self.stacks else ()

    @property
    def symptom(self) -> Symptom:
        return self.stacks[0].symptom if self.stacks else Symptom()

    @property
    def values(self) -> ValueGraph:
        return self.graphs[0] if self.graphs else ValueGraph()

    @property
    def test(self) -> FailedTest | None:
        return self.failure.test if self.failure else None

    @property
    def near(self) -> str:
        """The file from which searches start."""
        return self.frames[0].file if self.frames else ""

    @property
    def has_prose(self) -> bool:
        return self.kind in (InputKind.REPORT, InputKind.PROSE)

    @cached_property
    def is_cut_short(self) -> bool:
        """All of the trace lies in libraries, one of which the project uses. Node prints only ten frames."""
        frames = [f for stack in self.stacks[:1] for f in stack.error.frames if f.printed.file and not self.frames]
        paths = ((frame.printed.file or "").replace("\\", "/") for frame in frames)
        packages = {name for path in paths for name in _PACKAGE.findall(path)[-1:]}
        is_foreign = any(frame.origin is not Origin.DEPENDENCY for frame in frames)
        return not is_foreign and any(self.workspace.index.mentioning(name) for name in packages)

    @cached_property
    def operands(self) -> list[tuple[ProjectFrame, Operand]]:
        """The expressions that may have held the offending value."""
        failing = self.stacks[0].failing if self.stacks else None
        return [(failing[0], operand) for operand in failing[1]] if failing else []

    @cached_property
    def on_stack(self) -> frozenset[Definition]:
        return frozenset(frame.definition for stack in self.stacks for frame in stack.frames)

    @cached_property
    def lines_involved(self) -> frozenset[Location]:
        """Those of the frames, and those that the failing values can have passed."""
        frames = (frame.location for stack in self.stacks for frame in stack.frames)
        return frozenset((*frames, *(hop.location for graph in self.graphs for hop in graph.hops)))

    @cached_property
    def files_involved(self) -> list[str]:
        """Product files, likeliest first: by the frames, the failing value's path and the input's words in turn."""
        by_words = (d.file for best in zip_longest(*self.text.best.values()) for d in best if d)
        sources = ((frame.file for frame in self.frames), (hop.definition.file for hop in self.values.hops), by_words)
        columns = ([path for path in dict.fromkeys(paths) if not is_test(path)] for paths in sources)
        return list(dict.fromkeys(path for row in zip_longest(*columns) for path in row if path))

    @cached_property
    def routes(self) -> list[Route]:
        """Those that the failing test had requested, the last request first."""
        calls = ((f, call) for f in self.frames if f.is_test for call in f.body.calls[::-1] if call.line <= f.line)
        return list(
            dict.fromkeys(route for f, call in calls for route in self.calls.routes.requested(call, f.definition))
        )

    @cached_property
    def reached(self) -> list[Definition]:
        """The functions on the stack, and the project code that they call or use, likeliest first."""
        lines = {frame.definition: frame.line for stack in self.stacks for frame in stack.frames[::-1]}
        found = self.calls.reach(dict.fromkeys(lines, 1.0), _REACHED_FUNCTIONS, lines)
        called = [*(f.definition for f in self.frames), *sorted(found, key=lambda d: -found[d][0].strength)]
        # A framework reads the attributes of a view or a model, and so runs the forms and serializers that they name.
        classes = dict.fromkeys(filter(None, (self.symbols.class_of(d) for d in called if not is_test(d.file))))
        extending = (cls for cls in classes if cls.bases and len(self.symbols.lineage(cls)) <= len(cls.bases))
        settings = (m for cls in extending for m in self.symbols.members(cls) if m.kind is DefinitionKind.VARIABLE)
        seeds = self.search.first(_CLASS_ATTRIBUTES, "class attributes followed", settings)
        named = self.calls.reach(dict.fromkeys(seeds, 1.0), 2 * len(seeds))
        return list(dict.fromkeys([*called, *seeds, *named]))

    @cached_property
    def is_failed_check(self) -> bool:
        """Nothing crashed: a test, or an assertion at the top level of a script, found a result wrong."""
        is_script = len(self.frames) == 1 and not self.frames[0].definition.is_callable
        if self.frames and not self.frames[0].is_test and not is_script:
            return False
        return self.symptom.fault is Fault.ASSERTION or bool(self.stacks and self.stacks[0].checked)

    @cached_property
    def tested(self) -> list[Body]:
        """For a failed check, the functions of the product that the test can run. Those on the value's path lead."""
        found = [*(state.definition for state in self.values.states), *self.reached] if self.is_failed_check else []
        near = (d for d in dict.fromkeys(found) if d.is_callable and not is_test(d.file) and not self.is_remote(d))
        return [self.workspace.body(d) for d in near]

    def is_remote(self, unit: Definition) -> bool:
        """Far down the calls of a test there is always something odd, and it seldom bears on the result."""
        return unit in self.reached[_NEAR_FUNCTIONS:] and all(hop.definition != unit for hop in self.values.hops)

    @cached_property
    def files_reached(self) -> list[str]:
        """Those of the frames, the failing value's path and the reached code, and the templates that these name."""
        units = [*self.reached, *(hop.definition for hop in self.values.hops)]
        files = dict.fromkeys(unit.file for unit in units)
        texts = [self.workspace.file(unit.file).own_text(unit) for unit in dict.fromkeys(units)]
        scripts = (frame.body for frame in self.frames if frame.definition.is_module)
        texts += [e.text for body in scripts for e in body.expressions if e.is_string]
        classes = dict.fromkeys(filter(None, map(self.symbols.class_of, units)))
        texts += [f'"{name}"' for cls in classes for name in self._implied_templates(cls)]
        for text in texts:  # it grows, since a template names others
            for name in _FILE_NAME.findall(text):
                for path in (path for path in self.workspace.files.ending_with(name) if path not in files):
                    files[path] = None
                    texts += [self.workspace.text(path).text] * (text_kind(path) is TextKind.TEMPLATE)
        return list(files)

    @cached_property
    def files_near(self) -> list[str]:
        """Those that the failure reached, and then those that they import."""
        imported = (path for file in self.files_reached for path in self.symbols.imports.imported_by(file))
        return list(dict.fromkeys([*self.files_reached, *imported]))

    def _implied_templates(self, view: Definition) -> list[str]:
        """A generic view of Django names its template after its model."""
        ends = [end for base, end in TEMPLATE_ENDINGS.items() if any(own.endswith(base) for own in view.bases)]
        models = [self.workspace.body(d).value for d in self.symbols.member(view, "model")] if ends else []
        return [f"{model.name.lower()}{ends[0]}" for model in models if model]

    def uses_package(self, name: str) -> bool:
        """A frame lies in it, or the project mentions it. The package's own repository does not count."""
        files = self.workspace.files
        if any(f"{folder}{name}/__init__.py" in files for folder in ("", "src/", "lib/")):
            return False
        printed = (
            f"{e.type} {frame.printed.file}"
            for e in (self.failure.errors if self.failure else ())
            for frame in e.frames
        )
        is_mentioned = self.workspace.index.mentioning(name) or f'"{name}"' in self.workspace.text("package.json").text
        return (
            bool(is_mentioned)
            or any(name in text for text in printed)
            or (self.test is not None and self.test.runner == name)
        )

    @cached_property
    def recent_blame(self) -> Mapping[str, Mapping[int, Change]]:
        return self.workspace.history.recent_blame(
            self.search.first(_BLAMED_FILES, "files blamed", self.files_involved)
        )

    @cached_property
    def offending_classes(self) -> list[Definition]:
        """The project's classes that the offending value may be an instance of."""
        named = self.search.definitions(self.symptom.type, self.near) if self.symptom.type else []
        own = (self.symbols.types(o.value, frame.definition) for frame, o in self.operands[:1] if o.value.is_self)
        return self.search.first(3, "classes of one name", (d for d in named if d.is_class)) or next(own, [])

    @cached_property
    def miscalled(self) -> list[Definition]:
        """The functions that the error can mean when it says that a call does not fit."""
        if self.symptom.fault is not Fault.SIGNATURE:
            return []
        (*owners, name), symbols, keyword = self.symptom.function.split("."), self.symbols, self.symptom.name
        called = [c for f in self.frames[:1] if f.call for c, _ in symbols.callees(f.call, f.definition)]
        found = [
            d
            for callee in called
            for d in (symbols.constructors(callee) if callee.is_class else [callee])
            if d.name == name
        ]
        classes = self.search.definitions(owners[-1], self.near) if owners else []
        members = [member for cls in classes for member in symbols.member(cls, name)]
        found += members or [
            d for d in self.search.definitions(name, self.near) if d.is_callable and (owners or name != "__init__")
        ]
        bodies = map(self.workspace.body, self.search.first(20, "definitions of one name", dict.fromkeys(found)))
        is_extra = self.symptom.use is Use.EXTRA_KEYWORD
        return [
            b.definition
            for b in bodies
            if not (is_extra and any(p.name == keyword or p.stars == "**" for p in b.parameters))
        ]

    @cached_property
    def spectrum(self) -> Spectrum | None:
        """Tests that fail together mostly share a cause, so all the run's failures count, if this is one of them."""
        own = self.coverage.spectrum([self.test.name]) if self.coverage and self.test else None
        return (self.coverage.spectrum([]) or own) if own and self.coverage else None


def open_case(
    workspace: Workspace,
    failure: Failure | None,
    report: Report,
    guard: Guard,
    coverage: Coverage | None,
    since: str | None,
    recording: Recording,
) -> Case:
    errors, prose = failure.errors if failure else (), report.prose
    warnings = tuple(f.errors[0] for f in report.failures if (f.errors[0].type or "").endswith("Warning"))
    search = Search(workspace, (frame.location.file for error in errors for frame in error.frames if frame.location))
    symbols, stacks = Symbols(search), read_stacks(search, failure) if failure and errors else []
    frames, symptom = (stacks[0].frames, stacks[0].symptom) if stacks else ((), Symptom())
    language = (workspace.language(frames[0].file) if frames else None) or PYTHON
    null = symptom.type if symptom.type in ("null", "undefined") else language.null
    kind = _kind(failure, prose, stacks)
    workspace.history.read_ahead([*dict.fromkeys(frame.file for frame in frames if not frame.is_test)][:2])
    followed = [stack for stack in stacks if stack.frames or stack is stacks[0]][:2]
    calls = CallGraph(Routes(symbols))
    reruns = Reruns.of(failure.test.name if failure and failure.test else None, recording.courses, recording.trials)
    graphs = tuple(guard.run(follow_values, calls, followed, null, Observed(workspace, reruns.course, coverage)))
    text = TextSearch(workspace, text_fields(workspace, failure, prose, stacks, kind), [f.file for f in frames[:4]])
    return Case(
        workspace,
        symbols,
        calls,
        search,
        failure,
        prose,
        kind,
        tuple(stacks),
        graphs,
        text,
        null,
        coverage,
        since,
        reruns,
        warnings,
    )


def _kind(failure: Failure | None, prose: str, stacks: list[ErrorStack]) -> InputKind:
    if failure is None or is_described(failure, prose):
        return InputKind.REPORT if failure else InputKind.PROSE
    frames = stacks[0].frames
    is_in_test = not frames or frames[0].is_test
    # A test that dies of an exception in the project's code is a crash, whatever the test is called.
    if is_in_test and (failure.test or (frames and stacks[0].symptom.fault is Fault.ASSERTION)):
        return InputKind.TEST
    is_python = failure.runtime == "python" or any(language_of(frame.file) is PYTHON for frame in frames)
    return InputKind.CRASH if is_python else InputKind.OTHER_CRASH
