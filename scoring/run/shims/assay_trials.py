"""Serves mutation trials. It starts the framework, and forks for each loading of the tests before their code runs.

A process that has loaded them forks again for each trial.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import importlib.machinery
import inspect
import json
import os
import select
import signal
import sys
import unittest
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import Any, NoReturn

import assay_mutant
import assay_probe as probe

Failure = dict[str, str]
# The tests are listed by key. Running some, or with None all, yields each failure.
Tests = dict[str, dict[str, str]]
Run = Callable[["list[str] | None"], Iterator[Failure]]

REQUESTS, REPLIES = os.dup(0), os.dup(1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
FRAMEWORK, *ARGUMENTS = sys.argv[1:]
leave = os._exit

# In a fork: where its answer goes, and the only files and the only test that it is to collect, if not all.
answer = -1
paths: list[str] | None = None
only = ""


def read_line(fd: int) -> bytes:
    line = b""
    while not line.endswith(b"\n") and (more := os.read(fd, 1 << 16)):
        line += more
    return line


def send(fd: int, message: object, mark: str = "") -> None:
    with open(fd, "wb", closefd=False) as stream:
        stream.write(f"{mark}{probe.ENCODE(message)}\n".encode())


def reply(message: object) -> None:
    send(REPLIES, message, "assay-reply ")


def fork(request: dict[str, Any]) -> bool:
    """Return True in a child that is to serve a request. In the parent, reply with its answer, or with how it ended."""
    global answer
    answers, its_answer = os.pipe()
    if not (child := os.fork()):
        answer = its_answer
        os.setpgid(0, 0)
        os.environ.update(request["env"])
        assay_mutant.begin()
        return True
    os.close(its_answer)
    in_time = select.select([answers], [], [], request["seconds"])[0]
    line = read_line(answers) if in_time else b""
    os.close(answers)
    message = json.loads(line) if line.endswith(b"\n") else None
    if message and "tests" in message:
        reply(message)
        os.waitpid(child, 0)
        reply({})
        return False
    with contextlib.suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    hung = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == assay_mutant.TOO_MANY_STEPS
    ended = {"failures": [{"fate": "hung" if hung else "crashed", "output": "The process ended."}]}
    reply(message or (ended if in_time else {"timed_out": True}))
    return False


def imported() -> dict[str, list[str]]:
    """Name the modules that are from the standard library and from packages, and the files of the others."""
    files = {name: str(inspect.getattr_static(module, "__file__", "")) for name, module in list(sys.modules.items())}
    library = os.path.dirname(os.__file__) + os.sep
    installed = {name: file for name, file in files.items() if library in file or "/site-packages/" in file}
    own = [file for name, file in files.items() if name not in installed and file.endswith(".py")]
    return {"imports": list(installed), "sources": own}


def compile_ahead(files: list[str]) -> None:
    """Compile the project once for all loadings, where Python is told to keep no bytecode."""
    if not files or not sys.dont_write_bytecode:
        return
    loader: Any = importlib.machinery.SourceFileLoader
    plain, compiled = loader.source_to_code, {}
    for file in files:
        with contextlib.suppress(Exception):
            data = Path(file).read_bytes()
            compiled[file, data] = plain(loader("", file), data, file)

    def source_to_code(self: Any, data: Any, path: Any, *more: Any, **named: Any) -> Any:
        known = isinstance(data, bytes) and not named and compiled.get((path, data))
        return known or plain(self, data, path, *more, **named)

    loader.source_to_code = source_to_code


def import_ahead(names: list[str]) -> None:
    """Import modules once for all loadings, but for those that run woven code."""
    assay_mutant.before_first = sys.exit
    for name in names:
        with contextlib.suppress(BaseException):
            __import__(name)
    assay_mutant.before_first = None
    gc.freeze()


def branch() -> None:
    """Return once for each loading that is asked for, in a process of its own."""
    global paths, only
    if not assay_mutant.before_first:
        return
    while line := read_line(REQUESTS):
        request = json.loads(line)
        compile_ahead(request["sources"] or [])
        import_ahead(request["imports"] or [])
        if fork(request):
            paths, only = request["paths"], request["only"]
            return
    leave(0)


def conclude(failures: Iterable[Failure]) -> NoReturn:
    branch()
    send(answer, {"failures": list(failures)})
    leave(0)


def serve(tests: Tests, run: Run) -> NoReturn:
    branch()
    if not assay_mutant.active and "freezegun" in sys.modules:
        # Its first use indexes every module, which takes as long as several trials.
        with contextlib.suppress(Exception), sys.modules["freezegun"].freeze_time():
            pass
    gc.freeze()
    modules = {} if assay_mutant.active else imported()
    send(answer, {"tests": [{"key": key, **test} for key, test in tests.items()], **modules})
    while (request := json.loads(read_line(REQUESTS) or "{}")).get("seconds"):
        if fork(request):
            try:
                conclude(run(request["keys"]))
            finally:
                leave(1)
    leave(0)


def failure(key: str, asserted: bool, output: str) -> Failure:
    return {"key": key, "fate": "asserted" if asserted else "crashed", "output": output[-4000:]}


def is_unexpected(excinfo: Any) -> bool:
    return any(hasattr(part, "exc_info") for part in getattr(excinfo.value, "failures", [excinfo.value]))


def load_pytest() -> None:
    import pytest

    import assay_pytest

    failures: list[Failure] = []

    class Plugin:
        @pytest.hookimpl(hookwrapper=True)
        def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None, None, None]:
            branch()
            early_config.known_args_namespace.cov_source = []
            yield

        @pytest.hookimpl(hookwrapper=True)
        def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, None, None]:
            config.option.numprocesses = 0
            yield

        def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
            needed = paths is None or any(f"{path}/".startswith(f"{collection_path}/") for path in paths)
            return None if needed or collection_path.name == "__init__.py" else True

        @pytest.hookimpl(tryfirst=True)
        def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str) -> list[Any] | None:
            return None if not only or f"{only}::".startswith(f"{collector.nodeid}::{name}::") else []

        def pytest_collectreport(self, report: pytest.CollectReport) -> None:
            if report.failed:
                conclude([failure("", False, report.longreprtext)])

        @pytest.hookimpl(hookwrapper=True)
        def pytest_runtest_makereport(self, item: Any, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
            if assay_mutant.active:  # Drawing a traceback takes longer than most tests.
                item.repr_failure = item._repr_failure_py = lambda *_, **__: ""
            report = (yield).get_result()
            if report.failed:
                asserted = not call.excinfo or call.excinfo.errisinstance((AssertionError, pytest.fail.Exception))
                asserted = asserted or (hasattr(item, "dtest") and not is_unexpected(call.excinfo))
                failures.append(failure(item.nodeid.partition("[")[0], asserted, report.longreprtext))

        @pytest.hookimpl(tryfirst=True)
        def pytest_runtestloop(self, session: Any) -> None:
            # These only report, and take longer than most tests.
            for name in "terminalreporter", "terminalprogress", "lfplugin", "nfplugin", "junitxml", "faulthandler":
                if plugin := session.config.pluginmanager.get_plugin(name):
                    for hook in session.config.pluginmanager.get_hookcallers(plugin):
                        if hook.name.startswith("pytest_runtest"):
                            hook._remove_plugin(plugin)
            # Nothing shows what a test has printed, so it is thrown away once in a trial, not thrice in a test.
            if capture := session.config.pluginmanager.get_plugin("capturemanager"):
                discard, capture.read_global_capture = capture.read_global_capture, lambda: ("", "")
            # What is worked out here is not worked out again in each trial.
            session.gethookproxy = functools.cache(session.gethookproxy)
            cases: dict[str, list[Any]] = {}
            for item in session.items:
                _ = assay_mutant.active or (item.ihook, item.location)
                cases.setdefault(item.nodeid.partition("[")[0], []).append(item)

            def run(keys: list[str] | None) -> Iterator[Failure]:
                if capture:
                    discard()
                items = session.items if keys is None else [item for key in keys for item in cases.get(key, [])]
                for item, following in zip(items, [*items[1:], None]):
                    item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
                    if failures and assay_mutant.active:
                        with contextlib.suppress(Exception):
                            session._setupstate.teardown_exact(None)
                        break
                return iter(failures)

            places = {key: (*assay_pytest.identify(key), str(items[0].path)) for key, items in cases.items()}
            serve({key: dict(zip(("suite", "name", "path"), place)) for key, place in places.items()}, run)

    scratch = os.path.dirname(probe.PLAN["results"])
    sys.argv = ["pytest", *ARGUMENTS, "-qq", "--assert=plain", "-p", "no:randomly", f"--basetemp={scratch}/tmp"]
    pytest.main(plugins=[Plugin()])


def load_unittest() -> None:
    def flatten(test: Any) -> list[Any]:
        return [case for part in test for case in flatten(part)] if isinstance(test, unittest.TestSuite) else [test]

    class Runner(unittest.TextTestRunner):
        def run(self, test: Any) -> NoReturn:
            cases = {case.id(): case for case in flatten(test)}

            def run(keys: list[str] | None) -> Iterator[Failure]:
                result = unittest.TestResult()
                result.failfast = bool(assay_mutant.active)
                (test if keys is None else unittest.TestSuite(cases[key] for key in keys if key in cases)).run(result)
                unexpected = [(case, "It passed.") for case in result.unexpectedSuccesses]
                for asserted, failed in (True, result.failures + unexpected), (False, result.errors):
                    yield from (failure(getattr(case, "test_case", case).id(), asserted, text) for case, text in failed)

            if broken := [key for key, case in cases.items() if type(case).__name__ == "_FailedTest"]:
                conclude(run(broken))
            serve({key: dict(zip(("suite", "name"), key.rsplit(".", 1))) for key in cases}, run)

    branch()
    unittest.main(module=None, argv=["python -m unittest", *ARGUMENTS], testRunner=Runner)


probe.import_from_copy()
# The framework itself may import the code under test.
assay_mutant.before_first, assay_mutant.watching = branch, True
try:
    (load_pytest if FRAMEWORK == "pytest" else load_unittest)()
finally:
    branch()
    leave(1)
