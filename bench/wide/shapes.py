"""One trace of an awkward shape, from import to export."""

import random
from collections.abc import Iterator
from functools import partial

import workload
from browser import NO_ANSWER, PATIENCE_SECONDS, TURNS, probe
from bulk import wait_for_search
from emend_server import Client
from setting import Setting
from tools import project
from workload import Json

from wide.paths import FORMATS, duration, export, once, page

TRACE = f"/api/v1/traces/{workload.trace_id(0)}"


def change_places(text: str) -> str:
    """Changes one character in every 200."""
    return "#".join(text[start : start + 199] for start in range(0, len(text), 200))


def texts(size: int) -> dict[str, tuple[str, str]]:
    """Originals of `size` bytes, and their corrections."""
    characters = [chr(0x4E00 + at) for at in range(3_000)] + ["，", "。"] * 150
    originals = {
        "Chinese": "".join(random.Random(0).choices(characters, k=size // 3)),
        "One line": "".join(workload.prose(size).split()),
        "Repetitive": "retry\n" * (size // 6),
    }
    changed = {name: (text, change_places(text)) for name, text in originals.items()}
    return changed | {"Rewritten": (workload.prose(size), workload.prose(size, seed=1))}


def through_emend(setting: Setting, name: str, trace: Json, edits: list[Json]) -> Iterator[tuple[str, str]]:
    with project(setting.one_trace(trace)) as folder, setting.emend.serving(folder) as server:
        wait_for_search(server)
        admin = Client(server.address, server.add_user("admin", "admin"))
        save = partial(admin.call, "PUT", f"{TRACE}/correction", {"base_revision": 0, "submit": True, "edits": edits})
        yield f"{name}: submit", duration(once(save))
        seconds = sum(once(partial(export, server, each)) for each in FORMATS)
        yield f"{name}: all four exports", duration(seconds)
        yield f"{name}: review page", page(setting, server, "/review", ".review-version .diff")
        path, text = f"/?trace={workload.trace_id(0)}", edits[0]["text"]
        editor = page(setting, server, path, setting.emend.selectors["ready"])
        yield f"{name}: editor", editor
        if editor == NO_ANSWER:
            yield f"{name}: key to paint", "not run"
            return
        plan = {"url": f"http://{server.address}{path}", "cookie": setting.emend.sign_in(server, "admin")}
        plan |= setting.emend.selectors
        runs = 4 if len(text) > 100_000 else 24
        keys = probe(
            probe="paint", runs=runs, turns=TURNS, text=text, caret=0, patience=PATIENCE_SECONDS * 1000, **plan
        )
        paint = f"{keys['paint']:.0f} ms; bare {keys['bare']:.0f}" if keys else NO_ANSWER
        yield f"{name}: key to paint", paint


def fields(setting: Setting, kilobytes: int) -> Iterator[tuple[str, str]]:
    for name, (original, text) in texts(kilobytes * 1000).items():
        edit = {"step_index": 0, "field": "action", "text": text}
        yield from through_emend(setting, name, workload.with_first_step(action=original), [edit])


def steps(setting: Setting, count: int) -> Iterator[tuple[str, str]]:
    """Without results, so that no edit is behind a stale one and each has its training rows."""
    trace = workload.with_steps(count)
    for step in trace["steps"]:
        del step["observation"]
    edited = range(0, count, count // 20)
    edits = [{"step_index": at, "field": "action", "text": f"step_{at}()"} for at in edited]
    yield from through_emend(setting, "20 edits", trace, edits)
