"""The rows that are measured in Chromium, by the probes in end2end/bench."""

import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import workload
from setting import Setting
from table import Row, figure
from tools import Tool, project

END2END = Path(__file__).resolve().parent.parent / "end2end"
PATIENCE_SECONDS = 15
NO_ANSWER = f"none in {PATIENCE_SECONDS} s"
# The editor and the bare textarea take turns, as the machine's speed drifts by more than they differ.
TURNS = 4

Figures = dict[str, float]


def typical(samples: list[float]) -> float:
    """The mean of the middle half: as steady as a median, and finer than the browser's 0.1 ms clock."""
    quarter = len(samples) // 4
    return statistics.mean(sorted(samples)[quarter : len(samples) - quarter])


def probe(**plan: object) -> Figures:
    """Runs a `Plan` of end2end/bench/plan.ts."""
    with TemporaryDirectory() as folder:
        Path(folder, "plan.json").write_text(json.dumps(plan))
        command = ["npx", "playwright", "test", "--config", "bench", "--output", f"{folder}/output"]
        environment = os.environ | {"BENCH_FOLDER": folder}
        done = subprocess.run(command, cwd=END2END, env=environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"The probe {plan['probe']} failed:\n{done.stdout}{done.stderr}")
        samples = json.loads(Path(folder, "samples.json").read_text())
    return {name: typical(values) for name, values in samples.items()}


def in_editor(tool: Tool, traces: Path, **plan: object) -> Figures:
    with project(traces) as folder, tool.serving(folder) as server:
        tool.add_user(server, "annotator-a")
        cookie = tool.sign_in(server, "annotator-a")
        return probe(url=f"http://{server.address}/", cookie=cookie, **tool.selectors, **plan)


def typing(setting: Setting, name: str, original: str, text: str, tool: Tool) -> Figures:
    """Keys go into the middle of an untouched field, and at the end of any other."""
    slow = tool is setting.potato
    runs = 2 if slow and len(original) > 2_000 else setting.scaled(12 if slow else 40, least=8)
    caret = len(text) // 2 if text == original else len(text)
    traces = setting.one_trace(workload.with_first_step(action=original))
    patience = PATIENCE_SECONDS * 1000 if name == "paint" else 3000
    edited = f"{text[:caret]}X{text[caret:]}"
    # Potato does not open an edited trace again.
    turns = 1 if slow else TURNS
    return in_editor(tool, traces, probe=name, runs=runs, turns=turns, text=edited, caret=caret + 1, patience=patience)


def field(kilobytes: int, shape: str) -> tuple[str, str, str]:
    """Its name, its original, and its text before the timed keys."""
    original = workload.prose(kilobytes * 1000)
    texts = {
        "": original,
        "scattered": workload.scatter_changes(original),
        "rewritten": workload.prose(len(original), seed=1),
    }
    return f"{kilobytes} KB field{shape and ', '}{shape}", original, texts[shape]


def keystrokes(setting: Setting) -> Iterator[Row]:
    for kilobytes, shape in (2, ""), (2, "scattered"), (2, "rewritten"), (20, ""), (20, "scattered"):
        target = 50 if kilobytes == 2 else 1000
        name, original, text = field(kilobytes, shape)
        keys = setting.both(partial(typing, setting, "keystroke", original, text))
        note = f"Shows {figure(keys.emend['shown'])} ms after the key"
        note += f"; Potato {figure(keys.potato['shown'])} ms" if keys.potato else ""
        yield Row(f"Keystroke in a {name}", "ms", *keys.figures(lambda run: run["work"]), target, note=note)


def paint(setting: Setting) -> Iterator[Row]:
    for kilobytes, shape in (2, ""), (2, "scattered"), (2, "rewritten"), (100, ""), (100, "rewritten"):
        name, original, text = field(kilobytes, shape)
        keys = setting.both(partial(typing, setting, "paint", original, text))
        potato = "not run" if keys.potato is None else keys.potato.get("paint", NO_ANSWER)
        yield Row(f"Key to paint, {name}", "ms", keys.emend["paint"], potato, 1.5, ("bare", keys.emend["bare"]))


def submit(setting: Setting) -> Iterator[Row]:
    traces, runs = setting.traces(100), setting.scaled(12, least=8)
    times = setting.both(lambda tool: in_editor(tool, traces, probe="submit", runs=runs))
    frame = in_editor(setting.emend, traces, probe="frame", runs=2 * runs)["time"]
    note = f"{times.emend['time'] / frame:.1f}× an empty page that sends one request on a click ({figure(frame)} ms)"
    yield Row("Submit to next trace", "ms", *times.figures(lambda run: run["time"]), 10, note=note)


def cold_load(setting: Setting) -> Iterator[Row]:
    traces, runs = setting.traces(100), setting.scaled(20, least=4)
    loads = setting.both(lambda tool: in_editor(tool, traces, probe="coldLoad", runs=runs))
    yield Row("Cold page load, bytes", "KB", *loads.figures(lambda run: run["bytes"] / 1000), 3)
    yield Row("Cold page load, time", "ms", *loads.figures(lambda run: run["time"]), 2)


def ready_to_edit(setting: Setting, trace: workload.Json) -> float:
    runs, traces = setting.scaled(8, least=4), setting.one_trace(trace)
    return in_editor(setting.emend, traces, probe="warmLoad", runs=runs, patience=PATIENCE_SECONDS * 1000)["time"]


def long_traces(setting: Setting) -> Iterator[Row]:
    usual = ready_to_edit(setting, workload.trace(0))
    long = {
        "2,000 steps": workload.with_steps(2_000),
        "a 5 MB result": workload.with_first_step(observation=workload.prose(5_000_000)),
    }
    for name, trace in long.items():
        yield Row(f"Ready to edit, {name}", "ms", ready_to_edit(setting, trace), "", 2, ("12 steps", usual))
