"""A corrected project, through the command line, HTTP and the browser."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import machine
import saves
import workload
from bulk import wait_for_search
from emend_server import Client, Server
from setting import Setting
from table import figure
from tools import project

from wide.paths import command, duration, exports, median, once, page

# Above this many traces, a step is only its action.
MOST_FULL_TRACES = 100_000
SEARCHES = {"rare": workload.RARE_WORD, "in every trace": workload.COMMON_WORD}


def write_traces(setting: Setting, size: int) -> Path:
    if size <= MOST_FULL_TRACES:
        return setting.traces(size)
    path = setting.scratch / "small.jsonl"
    with path.open("w") as file:
        file.writelines(json.dumps(workload.small_trace(number)) + "\n" for number in range(size))
    return path


def correct(setting: Setting, server: Server, numbers: range) -> str:
    shares = []
    for index in range(saves.USERS):
        name = f"annotator-{index:02}"
        setting.emend.add_user(server, name)
        cookie = setting.emend.sign_in(server, name)
        share = numbers[index :: saves.USERS]
        shares.append([saves.encode(setting.emend.save(number), server.address, cookie) for number in share])
    return f"{figure(saves.drive(server.address, shares, seconds=3600).per_second)} /s"


def requests(admin: Client, corrected: range) -> Iterator[tuple[str, str]]:
    paths = {"Dashboard": "dashboard", "Review queue": "traces?review=pending"}
    paths |= {f"Search, word {name}": f"traces?q={word}" for name, word in SEARCHES.items()}
    for name, path in paths.items():
        yield f"{name}, HTTP", median(partial(admin.call, "GET", f"/api/v1/{path}"))
    waiting = enumerate(corrected)

    def approve() -> None:
        author, number = next(waiting)
        review = {"annotator": f"annotator-{author:02}", "revision": 1, "verdict": "approved"}
        admin.call("POST", f"/api/v1/traces/{workload.trace_id(number)}/reviews", review)

    yield "Verdict, HTTP", median(approve)


def measure(setting: Setting, size: int) -> Iterator[tuple[str, str]]:
    corrected = range(size)
    with project(write_traces(setting, size)) as folder:
        cost = machine.run([setting.emend.binary, "import", "traces.jsonl"], folder)
        yield "Import, CLI", f"{duration(cost.seconds)}, {cost.megabytes:.0f} MB"
        with setting.emend.serving(folder) as server:
            yield "Search index, in the background", duration(once(partial(wait_for_search, server)))
            yield "Saves, HTTP", correct(setting, server, corrected)
            token = server.add_user("admin", "admin")
            yield from requests(Client(server.address, token), corrected)
            pages = {
                "Editor": ("/", setting.emend.selectors["ready"]),
                "Review": ("/review", ".review-version ins"),
                "Search": (f"/traces?q={workload.COMMON_WORD}", ".list-task"),
                "Dashboard": ("/admin", ".dash-tiles"),
            }
            for name, (path, ready) in pages.items():
                yield f"{name}, browser", page(setting, server, path, ready)
            yield from exports(server, token)
            yield "Backup, CLI", command(server, "backup", "copy.db")
            yield "The server's peak memory", f"{machine.peak_megabytes(server.process.pid):.0f} MB"
