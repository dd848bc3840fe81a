"""This is the process that runs users' Python modules. It speaks the protocol in protocol.ts."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
import datetime
import decimal
import enum
import functools
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import keyword
import math
import operator
import os
import queue
import re
import signal
import sys
import sysconfig
import threading
import time
import traceback
import uuid
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping
from pathlib import Path, PurePath
from types import CodeType, ModuleType
from typing import Any, BinaryIO

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit(f"passbar needs Python 3.9 or later, and {sys.executable} is older. Make a .venv with a newer one.")

ROOT = Path.cwd()
STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep
RESULT_LIMIT_MB = 32

# A request leaves these fields out when they have no value.
OPTIONAL_FIELDS = {"goal", "judging", "endpoint", "with_", "workspace", "output", "state", "model", "diff", "turns"}

# A dataclass or a model with one of these keys is a transcript, an SDK's reply or a verifier's result.
REPORT_KEYS = {"answer", "output", "messages", "choices", "stop_reason", "tool_calls", "pass"}


def is_users_file(path: str) -> bool:
    is_installed = path.startswith(STANDARD_LIBRARY) or re.search(r"/(site|dist)-packages/", path)
    return not is_installed and path != __file__ and not path.startswith("<")


def skip_bytecode_of_users_files() -> None:
    """Cached bytecode dirties the checkout, and hides an edit that keeps a file's size and second.

    Installed packages keep their cache, because a framework takes many seconds to compile.
    """
    loader = importlib.machinery.SourceFileLoader
    get_cached_code = loader.get_code

    def get_code(self: importlib.machinery.SourceFileLoader, fullname: str) -> CodeType | None:
        if not is_users_file(self.path):
            return get_cached_code(self, fullname)
        return self.source_to_code(self.get_data(self.path), self.path)

    loader.get_code = get_code  # type: ignore[method-assign, assignment]
    # This is for the Python programs that the module starts.
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"


def is_found_by_name(name: str, path: Path) -> bool:
    """Says whether `import name` leads to this file or folder, and not to another of the same name."""
    spec = None if name == "__main__" else importlib.util.find_spec(name)
    return spec is not None and str(path) in [spec.origin, *(spec.submodule_search_locations or [])]


@functools.cache
def import_file(file: Path) -> ModuleType:
    """Imports a file under the name that the project's own imports give it, so that it runs only once."""
    folders = [folder for folder in file.parents if ROOT in folder.parents]
    packages = [folder for folder in folders if (folder / "__init__.py").is_file()]
    base = packages[-1].parent if packages else ROOT
    if any("." in part for part in file.parent.relative_to(base).parts):
        base = file.parent
    # With `evals/agent.py`, `import agent` means the project's own, if there is one.
    has_namesake = (ROOT / file.name).exists() or (ROOT / file.stem).exists()
    first = base if packages or has_namesake else file.parent
    sys.path[:0] = dict.fromkeys(map(str, [first, ROOT, ROOT / "src"]))
    sys.path.append(str(file.parent))

    parts = list(file.relative_to(base).with_suffix("").parts)
    top = base / file.relative_to(base).parts[0]
    if "." in parts[0] or not is_found_by_name(parts[0], top):
        # The name is taken, so the file gets a package of its own.
        parts.insert(0, "passbar_project")
        sys.modules[parts[0]] = ModuleType(parts[0])
        sys.modules[parts[0]].__path__ = [str(base)]
    if "." not in file.stem:
        return importlib.import_module(".".join(parts).removesuffix(".__init__"))

    # No import can name a file such as `agent.eval.py`.
    module = sys.modules[file.stem] = ModuleType(file.stem)
    module.__file__ = str(file)
    module.__package__ = importlib.import_module(".".join(parts[:-1])).__name__
    importlib.machinery.SourceFileLoader(file.stem, str(file)).exec_module(module)
    return module


def find_function(setting: str) -> Callable[..., object]:
    file, _, name = setting.rpartition(":")
    module = import_file(ROOT / file)
    with contextlib.suppress(AttributeError):
        found: object = operator.attrgetter(name)(module)
        if callable(found):
            return found
    raise TypeError(f"it has no function `{name}`. Define one, or name another, as in {file}:my_function")


def to_python_names(fields: dict[str, Any]) -> dict[str, Any]:
    """Renames passbar's own keys, and none in the user's data."""
    renamed: dict[str, Any] = {}
    for key, value in fields.items():
        name = re.sub("[A-Z]", r"_\g<0>", key).lower() + "_" * keyword.iskeyword(key)
        if key == "endpoint":
            renamed[name] = to_python_names(value)
        elif key in ("messages", "attachments"):
            renamed[name] = [to_python_names(each) for each in value]
        else:
            renamed[name] = value
    return renamed


def call_with_declared(function: Callable[..., object], fields: dict[str, Any]) -> object:
    by_position = []
    by_name = {}
    for name, parameter in inspect.signature(function).parameters.items():
        is_required = parameter.default is parameter.empty
        if parameter.kind is parameter.VAR_KEYWORD:
            by_name.update(fields)
        elif parameter.kind is parameter.VAR_POSITIONAL:
            continue
        elif is_required and name not in fields and name not in OPTIONAL_FIELDS:
            raise TypeError(f"passbar has nothing for the parameter `{name}`. It can give: {', '.join(fields)}")
        elif parameter.kind is parameter.POSITIONAL_ONLY:
            by_position.append(fields.pop(name, None if is_required else parameter.default))
        elif is_required or name in fields:
            by_name[name] = fields.get(name)
    return function(*by_position, **by_name)


def read_record(value: Any) -> dict[str, object] | None:
    """Returns the fields of a dataclass or a Pydantic model. A field such as `pass_` loses its underscore."""
    if dataclasses.is_dataclass(value):
        fields = {each.name: getattr(value, each.name) for each in dataclasses.fields(value) if each.name[0] != "_"}
    elif hasattr(value, "model_dump"):
        fields = value.model_dump(mode="json", by_alias=True)
    elif hasattr(value, "__fields__"):
        fields = value.dict(by_alias=True)
    else:
        return None
    if not isinstance(fields, dict):
        return {"output": fields}
    return {key[:-1] if key[-1:] == "_" and keyword.iskeyword(key[:-1]) else key: fields[key] for key in fields}


def to_plain(value: object) -> object:
    if isinstance(value, enum.Enum):
        return to_plain(value.value)
    if isinstance(value, (float, decimal.Decimal)):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, (PurePath, uuid.UUID)):
        return str(value)
    if isinstance(value, (list, tuple, set, frozenset, deque)):
        return [to_plain(each) for each in value]
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return to_plain(value.tolist())
    fields = value if isinstance(value, Mapping) else read_record(value)
    if fields is None:
        raise TypeError(f"its result has a value of the type {type(value).__name__}, which is not JSON")
    return {to_plain(key): to_plain(each) for key, each in fields.items()}


def to_json(result: object) -> str:
    fields = read_record(result)
    if fields is not None:
        result = fields if REPORT_KEYS & fields.keys() else {"output": fields}
    if isinstance(result, dict):
        result = {key: value for key, value in result.items() if value is not None}
    text = json.dumps(to_plain(result), ensure_ascii=False)
    if len(text) > RESULT_LIMIT_MB * 2**20:
        raise ValueError(f"its result is over {RESULT_LIMIT_MB} MB")
    return text


def list_causes(error: BaseException | None) -> Iterator[BaseException]:
    """Frameworks wrap the SDK's error with `raise from`, and task groups put it in a group."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        is_group = type(error).__name__.endswith("ExceptionGroup")
        error = getattr(error, "exceptions", [None])[0] if is_group else error.__cause__


def describe_cause(error: BaseException) -> dict[str, object]:
    statuses = [getattr(each, "status_code", None) for each in (error, getattr(error, "response", None))]
    status = next((each for each in statuses if isinstance(each, int)), None)
    return {"names": [each.__name__ for each in type(error).__mro__], **({"status": status} if status else {})}


# One fault hits every attempt, often with a new id in its text. So each line's traceback is printed once.
printed_places: set[str] = set()


def describe_error(error: BaseException) -> dict[str, object]:
    """Says what was raised and on which line of the user's, and prints the traceback from the user's first line."""
    causes = list(list_causes(error))
    shown = next(each for each in [*causes, error] if not type(each).__name__.endswith("ExceptionGroup"))
    start = shown.__traceback__
    while start and not is_users_file(start.tb_frame.f_code.co_filename):
        start = start.tb_next
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(start)]
    if isinstance(shown, SyntaxError) and shown.filename:
        places.append((shown.filename, shown.lineno))
    own = [f" ({os.path.relpath(file, ROOT)}:{line})" for file, line in places if is_users_file(file)]
    if own and own[-1] not in printed_places:
        printed_places.add(own[-1])
        os.write(2, "".join(traceback.format_exception(type(shown), shown, start)).encode(errors="replace"))
    message = shown.msg if isinstance(shown, SyntaxError) else str(shown)
    text = f"{type(shown).__name__}: {message}".removesuffix(": ") + "".join(own[-1:])
    return {"error": text, "causes": [describe_cause(each) for each in causes]}


def wait_for(loop: asyncio.AbstractEventLoop, result: Awaitable[object]) -> object:
    task = asyncio.ensure_future(result, loop=loop)
    try:
        return loop.run_until_complete(task)
    finally:
        # After an abort, this lets the function's own `finally` run.
        if task.cancel():
            loop.run_until_complete(asyncio.wait([task]))


def perform(task: dict[str, Any], loop: asyncio.AbstractEventLoop) -> dict[str, object]:
    """The loop runs only while a result is awaited, so a plain function is free to run a loop by itself."""
    if task["do"] == "abort":
        return {}
    asyncio.set_event_loop(loop)
    function = find_function(task["file"])
    if task["do"] == "load":
        return {}
    result = call_with_declared(function, to_python_names(task["argument"]))
    return {"json": to_json(wait_for(loop, result) if inspect.isawaitable(result) else result)}


def read_requests(channel: BinaryIO, requests: queue.SimpleQueue[dict[str, Any]], main_thread: int) -> None:
    for line in channel:
        request = json.loads(line)
        if request["task"]["do"] == "abort":
            signal.pthread_kill(main_thread, signal.SIGINT)
        requests.put(request)
    os._exit(0)


def serve() -> None:
    # Node's channel carries lines of JSON. The copies are not inherited, so no program that the module starts has them.
    given = int(os.environ.pop("NODE_CHANNEL_FD"))
    os.set_blocking(given, True)
    incoming, outgoing = os.fdopen(os.dup(given), "rb"), os.fdopen(os.dup(given), "wb")
    os.close(given)

    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=read_requests, args=(incoming, requests, threading.get_ident()), daemon=True).start()
    # Clients that are built at import belong to one loop, so all calls share it.
    loop = asyncio.new_event_loop()
    while True:
        request = requests.get()
        try:
            reply = perform(request["task"], loop)
        except KeyboardInterrupt:
            reply = {"error": "KeyboardInterrupt"}
        except BaseException as error:  # `sys.exit` is an error of the attempt too.
            reply = describe_error(error)
        outgoing.write(json.dumps({**reply, "id": request["id"], "cpuMs": time.process_time() * 1000}).encode() + b"\n")
        outgoing.flush()


if __name__ == "__main__":
    sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(os.path.realpath(__file__))]
    skip_bytecode_of_users_files()
    try:
        serve()
    except KeyboardInterrupt:
        # The abort came after the call had ended.
        os._exit(1)
