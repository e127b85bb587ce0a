"""Times "next trace", the dashboard, the list and search in a large project.

    python3 bench/team.py target/release/emend

Fails if the 95th percentile of any is above 50 ms.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import workload
from bulk import wait_for_search
from emend_server import TRACES_FILE, Client, Server, serving, write_config

ANNOTATORS = 50
LIMIT_MS = 50
RUNS = 40
SCORING = {"annotation_type": "trajectory_eval", "name": "verdicts", "error_types": [{"name": "bad_argument"}]}


def annotator_name(index: int) -> str:
    return f"annotator-{index:02}"


def annotate(server: Server, index: int, token: str, reviewer_token: str, traces: int) -> None:
    """One annotator's share of two corrections for each trace, with some skips, drafts and reviews."""
    client, reviewer = Client(server.address, token), Client(server.address, reviewer_token)
    rng = random.Random(index)
    for number in range(traces):
        path = f"/api/v1/traces/{workload.trace_id(number)}"
        turn = (number - index) % ANNOTATORS
        if turn < 2:
            edits = workload.edits(number, rng)
            fault = {"correctness": "incorrect", "error_type": "bad_argument"}
            judgements = [{"step_index": edit["step_index"], **fault} for edit in edits[:1]]
            seconds = 1 + int(rng.lognormvariate(4, 0.8))
            save = {"base_revision": 0, "submit": True, "seconds": seconds, "edits": edits, "judgements": judgements}
            client.call("PUT", f"{path}/correction", save)
            if rng.random() < 0.05:
                verdict = rng.choice(["approved", "approved", "rejected"])
                review = {"annotator": annotator_name(index), "revision": 1, "verdict": verdict}
                reviewer.call("POST", f"{path}/reviews", review)
            elif rng.random() < 0.01:
                client.call("PUT", f"{path}/correction", {"base_revision": 1})
        elif turn == 2 and rng.random() < 0.02:
            client.call("POST", f"{path}/skip", {"note": "Outside my field"})


def list_queries(traces: int) -> dict[str, dict[str, object]]:
    single = {
        "status": ["submitted", "edited", "unedited", "draft", "skipped", "unsubmitted"],
        "review": ["pending", "resubmitted", "approved", "rejected", "returned"],
        "overlap": ["any", "disputed"],
        "annotator": [annotator_name(7)],
        "tool": [workload.TOOLS[0]],
        "field": ["action"],
        "position": ["3"],
        "error_type": ["bad_argument"],
        "distance": ["11-20"],
        "period": [time.strftime("%Y-%m", time.gmtime())],
    }
    broad = {key: values[0] for key, values in single.items()}
    return {
        "List": {},
        "List, last page": {"page": traces},
        **{f"List, {key}={value}": {key: value} for key, values in single.items() for value in values},
        "List, edited, last page": {"status": "edited", "page": traces},
        "List, all ten filters": {**broad},
        "Search, rare word": {"q": workload.RARE_WORD},
        "Search, word in every trace": {"q": workload.COMMON_WORD},
        "Search, three such words, last page": {"q": f"write a {workload.COMMON_WORD}", "page": traces},
        "Search, 14 words": {"q": workload.trace(5)["final_answer"]},
        "Search, Japanese": {"q": workload.JAPANESE[:5]},
        "Search, word in every trace, edited": {"q": workload.COMMON_WORD, "status": "edited"},
    }


def timed(request: Callable[[], object]) -> float:
    start = time.perf_counter()
    request()
    return (time.perf_counter() - start) * 1000


def time_next_trace(client: Client) -> float:
    """Skips the trace afterwards, so that each request hands out a new one."""
    elapsed = timed(partial(client.call, "POST", "/api/v1/queue/next"))
    trace_id = client.call("POST", "/api/v1/queue/next")["id"]
    client.call("POST", f"/api/v1/traces/{trace_id}/skip", {})
    return elapsed


def measure(admin: Client, annotator: Client, traces: int) -> bool:
    """Prints the table, and says whether every row is within the limit."""
    rows = [("Next trace", "", [time_next_trace(annotator) for _ in range(RUNS)])]
    paths = {"Stats": "/api/v1/stats", "Dashboard": "/api/v1/dashboard"}
    paths |= {name: f"/api/v1/traces?{urlencode(query)}" for name, query in list_queries(traces).items()}
    for name, path in paths.items():
        times = [timed(partial(admin.call, "GET", path)) for _ in range(RUNS)]
        total = admin.call("GET", path).get("total")
        rows.append((name, "" if total is None else f"{total:,}", times))

    print(f"\n| {'Request':<38} |  Traces | Median ms | 95% ms |\n|{'-' * 40}|--------:|----------:|-------:|")
    slow = [statistics.quantiles(times, n=20, method="inclusive")[-1] for _, _, times in rows]
    for (name, found, times), high in zip(rows, slow, strict=True):
        print(f"| {name:<38} | {found:>7} | {statistics.median(times):>9.1f} | {high:>6.1f} |")
    return max(slow) <= LIMIT_MS


def run(binary: Path, folder: Path, traces: int) -> bool:
    workload.write_traces(folder / TRACES_FILE, traces)
    # A third place on each trace leaves the queue something to hand out.
    write_config(folder, (SCORING,), num_annotators_per_item=3)
    with serving(binary, folder) as server:
        started = time.perf_counter()
        wait_for_search(server)
        print(f"Search covered {traces:,} traces {time.perf_counter() - started:.0f} s after the start.", flush=True)

        admin_token = server.add_user("admin", "admin")
        tokens = [server.add_user(annotator_name(index), "annotator") for index in range(ANNOTATORS)]
        with ThreadPoolExecutor(ANNOTATORS) as pool:
            shares = [pool.submit(annotate, server, *each, admin_token, traces) for each in enumerate(tokens)]
        for share in shares:
            share.result()
        admin = Client(server.address, admin_token)
        print(f"{ANNOTATORS} annotators submitted {admin.call('GET', '/api/v1/stats')['submitted']:,} corrections.")
        return measure(admin, Client(server.address, tokens[0]), traces)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path, help="a release build of emend")
    parser.add_argument("--traces", type=int, default=100_000, help="each gets two corrections")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return 0 if run(args.binary, Path(folder), args.traces) else 1


if __name__ == "__main__":
    sys.exit(main())
