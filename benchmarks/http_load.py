"""`relprof serve` under load: what HTTP adds to a call, many clients at once, and memory as readers come and go.

    python benchmarks/http_load.py catalog.csv ratings.csv [--calls 500] [--clients 16] [--rounds 50] [--readers 781]

It imports the files into a temporary store and serves that on a free loopback port. It exits with 1 if a request fails,
a confirmed rating is lost, or HTTP adds more than 3 ms to the median call.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import numpy as np
import psutil

import relprof

MOST_ADDED_MS = 3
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
    """The same calls in Python. Explanations are worded only when read, so these read them, as the server must."""

    def __init__(self, store):
        self.store = store

    def rate(self, reader, item, rating):
        return self.store.profile(reader).rate(item, rating)

    def recommend(self, reader):
        return [found.explanation for found in self.store.profile(reader).recommend(10)]

    def explain(self, reader, item):
        return self.store.profile(reader).explain(item)


@contextmanager
def serving(original, name):
    """A new server on a copy of the store. It ends by being killed, so that only what is on disk survives."""
    path = shutil.copy(original, original.with_name(name))
    command = [sys.executable, "-c", "from relprof.cli import main; main()", "serve", "--port", "0", "--db", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(server.stdout.readline().rpartition(":")[2]), psutil.Process(server.pid), path
        finally:
            server.kill()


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


def many_clients(original, readers, ratings, clients, rounds):
    """Clients share readers, so that they write to one profile at once. No two rate the same item."""
    times, confirmed = defaultdict(list), []
    with serving(original, "many.db") as (port, _, path):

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
    print(f"\n{clients} clients: {requests:,} requests, {1000 * requests / took:.0f} a second, {len(failures)} failed.")
    print(f"Of {len(confirmed):,} confirmed ratings, {len(lost)} were missing after the server was killed.")
    print(f"{'ms':10}{COLUMNS}", *(f"{verb:10}{percentiles(times[verb])}" for verb in times), sep="\n")
    return failures + [f"Lost: {row}" for row in lost]


def warmed_up(port, readers):
    client = Client(port)
    for reader in readers:
        client.recommend(reader)
    return client


def memory(original, readers, ratings, passes):
    print(f"\nMemory while {len(readers)} readers in turn each rate an item and ask for recommendations")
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
                    sizes.append(process.memory_info().rss / 1e6)
            print(f"{f'pass {turn + 1}, MB':10}{''.join(f'{size:8.0f}' for size in sizes)}", flush=True)
    return client.failures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("ratings", type=Path, help="on a scale that includes 1 to 5")
    parser.add_argument("--calls", type=int, default=500, help="of each kind, by the single client; 0 skips that part")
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
        if args.rounds:
            failures += many_clients(original, active, ratings, args.clients, args.rounds)
        if args.passes:
            failures += memory(original, readers[: args.readers], ratings, args.passes)
    sys.exit("\n".join(["", *failures[:20]]) if failures else 0)


if __name__ == "__main__":
    main()
