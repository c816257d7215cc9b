"""`relprof serve` under load: what HTTP adds to a call, what a slow reader costs another, many clients, and memory.

    python benchmarks/http_load.py catalog.csv ratings.csv [--calls 500] [--heavy 5000] [--clients 16] [--rounds 50]

It imports the files into a temporary store and serves that on a free loopback port. It exits with 1 if a request fails,
a confirmed rating is lost, HTTP adds more than 3 ms to the median call, a slow reader more than triples another's 99th
percentile, or two workers serve less than 1.7 times the requests of one.
"""

import argparse
import json
import random
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import numpy as np
import psutil

import relprof

MOST_ADDED_MS = 3
MOST_SLOWDOWN = 3
LEAST_SPEEDUP = 1.7
HEAVY = "heavy reader"
SLOW_REQUESTS = (
    "counterfactuals/{}",
    "recommendations?n=200&offset=1000",
    "counterfactuals/{}?learner=inthelex",  # it learns from the start, in Prolog, for each set of ratings
)
WARM_UP = 20  # calls left out of the times
ACTIVE_READERS = 10
COLUMNS = f"{'median':>10}{'99th':>10}"


class Client:
    """One connection, kept alive. A request that fails is noted, and gives None."""

    def __init__(self, port):
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self.failures = []

    def ask(self, method, reader, rest, body=None):
        address = f"/api/users/{quote(reader, safe='')}/{rest}"
        try:
            self.connection.request(method, address, body and json.dumps(body), {"Content-Type": "application/json"})
            response = self.connection.getresponse()
            answer = json.loads(response.read())
            if response.status == 200:
                return answer
        except (OSError, HTTPException, ValueError) as error:
            answer = error
            self.connection.close()
        self.failures.append(f"{method} {address}: {answer!r}")
        return None

    def rate(self, reader, item, rating):
        return self.ask("PUT", reader, f"ratings/{quote(item, safe='')}", {"rating": rating})

    def recommend(self, reader):
        return self.ask("GET", reader, "recommendations?n=10")

    def explain(self, reader, item):
        return self.ask("GET", reader, f"explanations/{quote(item, safe='')}")


class InProcess:
    """The same calls in Python. Explanations are worded only when read, so these make the server's records."""

    def __init__(self, store):
        self.store = store

    def rate(self, reader, item, rating):
        return self.store.profile(reader).rate(item, rating)

    def recommend(self, reader):
        return self.store.profile(reader).recommend(10).to_dict()

    def explain(self, reader, item):
        return self.store.profile(reader).explain(item).to_dict()


@contextmanager
def serving(original, name, *options):
    """A new server on a copy of the store. It ends by being killed, so that only what is on disk survives."""
    path = shutil.copy(original, original.with_name(name))
    command = [sys.executable, "-c", "from relprof.cli import main; main()", "serve", "--port", "0", "--db", path]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            port, process = int(server.stdout.readline().rpartition(":")[2]), psutil.Process(server.pid)
            wait_until_idle(process)
            yield port, process, path
        finally:
            server.kill()


def family(process):
    return [process, *process.children(recursive=True)]


def cpu_seconds(process):
    try:
        return sum(process.cpu_times()[:2])
    except psutil.NoSuchProcess:  # a worker runs short programs as it starts
        return 0


def wait_until_idle(process):
    """Gives the seconds for which the server and its workers went on working."""
    start, used = time.perf_counter(), -1
    while used + 0.02 < (used := sum(map(cpu_seconds, family(process)))):
        time.sleep(0.25)
    return time.perf_counter() - start - 0.25


def timed(call, *args):
    start = time.perf_counter()
    answer = call(*args)
    return 1000 * (time.perf_counter() - start), answer


def percentiles(times):
    return "".join(f"{value:10.2f}" for value in np.percentile(times, [50, 99]))


def one_client(original, readers, ratings, calls):
    """Each call goes to the server and to a twin store, in a random order."""
    times = defaultdict(list)
    twin = shutil.copy(original, original.with_name("twin.db"))
    with serving(original, "one.db") as (port, _, _), relprof.open(twin) as store:
        client = Client(port)
        sides = [("python", InProcess(store)), ("http", client)]
        for number, (item, rating) in enumerate(ratings[: WARM_UP + calls]):
            reader = readers[number % len(readers)]
            for verb, args in (("rate", (item, rating)), ("recommend", ()), ("explain", (ratings[-1 - number][0],))):
                for name, side in random.sample(sides, 2):
                    times[verb, name].append(timed(getattr(side, verb), reader, *args)[0])
    print(f"\nOne client, {calls} calls of each kind, in ms")
    print(f"{'':10}{'Python':>20}{'HTTP':>20}{'added, call by call':>20}\n{'':10}{COLUMNS * 3}")
    for verb in ("rate", "recommend", "explain"):
        python, http = (np.array(times[verb, name][WARM_UP:]) for name, _ in sides)
        print(f"{verb:10}{percentiles(python)}{percentiles(http)}{percentiles(http - python)}")
        if np.median(http - python) > MOST_ADDED_MS:
            client.failures.append(f"HTTP adds more than {MOST_ADDED_MS} ms to {verb}.")
    return client.failures


def beside_a_slow_reader(original, reader, ratings, calls, size):
    """One reader rates and asks for a list, alone and then while another asks a slow question again and again."""
    with relprof.open(crowded := shutil.copy(original, original.with_name("heavy.db"))) as store:
        store.add_ratings((HEAVY, *row) for row in ratings[-size:])
    print(f"\nOne reader's {2 * calls} requests, in ms, beside a reader with {size:,} ratings who asks")
    print(f"{'':40}{COLUMNS}{'times':>10}{'answers':>10}{'s to stop':>10}")
    failures, alone = [], None
    for question in (None, *SLOW_REQUESTS):
        with serving(crowded, f"slow-{len(question or '')}.db") as (port, process, _):
            client, times = warmed_up(port, [reader]), []
            with asking_again_and_again(port, question, ratings[:calls]) as answers:
                for item, rating in ratings[:calls]:
                    times += [timed(client.rate, reader, item, rating)[0], timed(client.recommend, reader)[0]]
            alone = alone or np.percentile(times, 99)
            slowdown = np.percentile(times, 99) / alone
            after = f"{slowdown:10.2f}{len(answers):10}{wait_until_idle(process):10.1f}"
            print(f"{(question or 'nothing').format('ID'):40}{percentiles(times)}{after}", flush=True)
        failures += client.failures + [f"{question}: {answer}" for answer in answers if " 200 " not in answer]
        failures += [f"{question} slows another reader {slowdown:.1f} times."] * bool(slowdown > MOST_SLOWDOWN)
    return failures


@contextmanager
def asking_again_and_again(port, question, ratings):
    """Gives the answers so far. At the end its client leaves, in the middle of a question."""
    connection, answers = HTTPConnection("127.0.0.1", port), []

    def ask():
        with suppress(OSError, HTTPException):
            for item, _ in cycle(ratings if question else ()):
                connection.request("GET", f"/api/users/{quote(HEAVY)}/{question.format(quote(item, safe=''))}")
                response = connection.getresponse()
                answers.append(f" {response.status} {response.read()[:200]}")

    connection.connect()
    connection.auto_open, line = False, connection.sock
    threading.Thread(target=ask, daemon=True).start()
    yield answers
    line.shutdown(socket.SHUT_RDWR)


def many_clients(original, readers, ratings, clients, rounds, workers):
    """Clients share readers, so that they write to one profile at once. No two rate the same item."""
    times, confirmed = defaultdict(list), []
    with serving(original, f"many-{workers}.db", "--workers", str(workers)) as (port, _, path):

        def work(number):
            client, reader = Client(port), readers[number // 2 % len(readers)]
            for item, rating in ratings[number::clients][:rounds]:
                took, change = timed(client.rate, reader, item, rating)
                times["rate"].append(took)
                if change is not None:
                    confirmed.append((reader, item, rating))
                times["recommend"].append(timed(client.recommend, reader)[0])
            return client.failures

        failures = warmed_up(port, readers).failures
        with ThreadPoolExecutor(clients) as pool:
            took, found = timed(lambda: list(pool.map(work, range(clients))))
    failures += [failure for some in found for failure in some]
    with relprof.open(path) as store:
        lost = [row for row in confirmed if store.profile(row[0]).ratings.get(row[1]) != row[2]]
    requests = sum(map(len, times.values()))
    rate = 1000 * requests / took
    print(
        f"\n{clients} clients, --workers {workers}: {requests:,} requests, {rate:.0f} a second, {len(failures)} failed."
    )
    print(f"Of {len(confirmed):,} confirmed ratings, {len(lost)} were missing after the server was killed.")
    print(f"{'ms':10}{COLUMNS}", *(f"{verb:10}{percentiles(times[verb])}" for verb in times), sep="\n")
    return rate, failures + [f"Lost: {row}" for row in lost]


def warmed_up(port, readers):
    client = Client(port)
    for reader in readers:
        client.recommend(reader)
    return client


def memory(original, readers, ratings, passes):
    print(
        f"\nMemory of all processes while {len(readers)} readers in turn each rate an item and ask for recommendations"
    )
    marks = set(np.linspace(0, len(readers), 9, dtype=int).tolist()[1:])
    print(f"{'readers':10}{''.join(f'{mark:8}' for mark in sorted(marks))}")
    with serving(original, "memory.db") as (port, process, _):
        client, stream = Client(port), iter(ratings * passes * (1 + len(readers) // len(ratings)))
        for turn in range(passes):
            sizes = []
            for count, reader in enumerate(readers, 1):
                client.rate(reader, *next(stream))
                client.recommend(reader)
                if count in marks:
                    sizes.append(sum(each.memory_info().rss for each in family(process)) / 1e6)
            print(f"{f'pass {turn + 1}, MB':10}{''.join(f'{size:8.0f}' for size in sizes)}", flush=True)
    return client.failures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("ratings", type=Path, help="on a scale that includes 1 to 5")
    parser.add_argument("--calls", type=int, default=500, help="of each kind, by the single client; 0 skips that part")
    parser.add_argument("--heavy", type=int, default=5000, help="ratings of the slow reader; 0 skips that part")
    parser.add_argument("--beside", type=int, default=300, help="ratings by the reader beside them")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--rounds", type=int, default=50, help="ratings by each of the many clients; 0 skips that part")
    parser.add_argument("--readers", type=int, help="served in turn while memory is watched; by default all")
    parser.add_argument("--passes", type=int, default=2, help="over those readers; 0 skips that part")
    parser.add_argument("--learner", default="default")
    args = parser.parse_args()
    random.seed(0)
    with TemporaryDirectory() as folder:
        original = Path(folder, "original.db")
        with relprof.open(original) as store:
            store.import_items(args.catalog)
            store.import_ratings(args.ratings)
            store.configure(learner=args.learner)
            readers = [reader.name for reader in store.readers()]
            ratings = [(item, random.randint(1, 5)) for item in random.sample(store.catalog.ids, len(store.catalog))]
        print(f"{len(ratings):,} items, {len(readers):,} readers, learner {args.learner}.")
        active, failures = readers[:ACTIVE_READERS], []
        if args.calls:
            failures += one_client(original, active, ratings, min(args.calls, len(ratings) - WARM_UP))
        if args.heavy:
            failures += beside_a_slow_reader(original, active[0], ratings, args.beside, args.heavy)
        if args.rounds:
            (one, first), (two, second) = (
                many_clients(original, active, ratings, args.clients, args.rounds, workers) for workers in (1, 2)
            )
            print(f"\nTwo workers serve {two / one:.2f} times the requests of one.")
            failures += first + second + [f"That is under {LEAST_SPEEDUP} times."] * (two < LEAST_SPEEDUP * one)
        if args.passes:
            failures += memory(original, readers[: args.readers], ratings, args.passes)
    sys.exit("\n".join(["", *failures[:20]]) if failures else 0)


if __name__ == "__main__":
    main()
