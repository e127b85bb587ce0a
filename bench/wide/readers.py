"""Each reader, on copies of its test fixture: processor time for each trace, and peak memory."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import machine
from setting import Setting

FIXTURES = Path(__file__).resolve().parents[2] / "crates/formats/tests/readers/fixtures"
NAMES = """anthropic atif claude-code codex-cli flat gemini inspect-ai langchain langfuse-observations langsmith
mini-swe-agent mlflow openai-chat openai-responses openhands otel-genai pydantic-ai react sharegpt smolagents
swe-agent tau-bench"""
# Spans and the lines of sessions are grouped by these ids, so each copy needs its own.
TRACE_ID = re.compile(r'(?<="traceId": ")|(?<="trace_id": ")|(?<="sessionId": ")|(?<="payload": {"id": ")')
# A file may have only so many links.
FILES_A_FOLDER = 1_000

Writer = Callable[[Path, int, Path], None]


def copies_of(fixture: Path, count: int) -> Iterator[bytes]:
    text = fixture.read_text()
    if fixture.suffix == ".json":
        text = json.dumps(json.loads(text)) + "\n"
    parts = [part.encode() for part in TRACE_ID.split(text)]
    return ((b"%08d" % copy).join(parts) for copy in range(count))


def write_joined(fixture: Path, count: int, folder: Path) -> None:
    with (folder / fixture.name).open("wb", buffering=1 << 20) as file:
        file.writelines(copies_of(fixture, count))


def write_wrapped(fixture: Path, count: int, folder: Path) -> None:
    with (folder / fixture.name).open("wb", buffering=1 << 20) as file:
        file.write(b'{"traces": [')
        file.writelines(b"," * bool(at) + copy for at, copy in enumerate(copies_of(fixture, count)))
        file.write(b"]}")


def write_files(fixture: Path, count: int, folder: Path) -> None:
    """Links are read as files are, and are far quicker to make."""
    for start in range(0, count, FILES_A_FOLDER):
        first = folder / str(start) / fixture.name
        first.parent.mkdir()
        first.write_bytes(fixture.read_bytes())
        for copy in range(1, min(FILES_A_FOLDER, count - start)):
            first.with_stem(str(copy)).hardlink_to(first)


def count_traces(setting: Setting, path: Path) -> tuple[int, machine.Cost]:
    cost = machine.run([setting.emend.binary, "inspect", "--json", path], path.parent)
    return json.loads(cost.output)["traces"], cost


def read_copies(setting: Setting, name: str, size: int, write: Writer) -> str:
    fixture = next(path for path in FIXTURES.glob(f"{name}.*") if path.suffix != ".expected")
    each, _ = count_traces(setting, fixture)
    with TemporaryDirectory(dir=setting.scratch) as folder:
        write(fixture, size // each, Path(folder))
        traces, cost = count_traces(setting, Path(folder))
    if traces != size // each * each:
        raise RuntimeError(f"{size // each} copies of {fixture.name} gave {traces} traces")
    return f"{cost.cpu_seconds / traces * 1e6:.0f} µs, {cost.megabytes:.0f} MB"


def measure(setting: Setting, size: int) -> Iterator[tuple[str, str]]:
    for name in NAMES.split():
        yield name, read_copies(setting, name, size, write_joined)
    yield "atif, all in one JSON object", read_copies(setting, "atif", size, write_wrapped)
    yield "claude-code, a file for each", read_copies(setting, "claude-code", size, write_files)
