"""Accuracy and speed of the general learner.

    python benchmarks/induce.py accuracy TASKS [--only trains1] [--orders 5]
    python benchmarks/induce.py bias TASKS
    python benchmarks/induce.py speed TASKS
    python benchmarks/induce.py scale

TASKS is a folder of tasks in Popper's layout. Accuracy is held out in ten folds, and each fold's exported theory is
scored by plain swipl beside the task's own bk.pl, so the prover is not its own judge.

`bias` takes the tasks that have a bias.pl, with 20 seconds each, and noise 0.2 for those called noisy-*. One with 20
examples of each label keeps three in ten back, and a smaller one is scored on its own examples. The other measures
ignore a bias.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from relprof.logic import Example, Learner, Literal, Score, Task, induce
from relprof.logic.scoring import folds, shuffled
from relprof.logic.terms import quote

NOISE = {"noisy-zendo2-10": 0.1, "mutagenesis": 0.2}


def tasks(folder: Path, only: list[str] | None) -> Iterator[tuple[Path, float]]:
    for task in sorted(folder.iterdir()):
        if (task / "exs.pl").exists() and (not only or task.name in only):
            yield task, NOISE.get(task.name, 0.0)


def judged_by_swipl(background: Path, program: str, examples: list[Example]) -> Score:
    cases = ", ".join(str(example.atom) for example in examples)
    script = f"""
        :- style_check(-discontiguous).
        :- include({quote(str(background.resolve()))}).
        {program}
        report_verdicts :- forall(member(Case, [{cases}]), (Case -> writeln(yes) ; writeln(no))).
    """
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "fold.pl")
        file.write_text(script, encoding="utf-8")
        # Some backgrounds redefine a built-in, so an error while loading is no failure.
        command = ["swipl", "-q", "-g", "report_verdicts", "-t", "halt", str(file)]
        output = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True).stdout
    return Score.of([word == "yes" for word in output.split()], examples)


def accuracy(folder: Path, only: list[str] | None, orders: int) -> None:
    print("| Task | Noise | Clauses | Literals | Accuracy | F1 | Accuracy by order |\n|---|---|---|---|---|---|---|")
    for path, noise in tasks(folder, only):
        task = Task.read(path)
        whole = Learner(task.background, noise=noise)
        induce(whole, task.examples)
        scores = []
        for order in range(orders):
            total = Score()
            for training, held_out in folds(task.examples, 10):
                learner = whole.blank()
                induce(learner, training, seed=order)
                total += judged_by_swipl(path / "bk.pl", learner.to_prolog(), held_out)
            scores.append(total)
        size = f"{len(whole.clauses)} | {sum(len(clause.body) for clause in whole.clauses)}"
        by_order = ", ".join(f"{each.accuracy:.3f}" for each in scores)
        print(f"| {path.name} | {noise} | {size} | {scores[0].accuracy:.3f} | {scores[0].f1:.3f} | {by_order} |")


def with_bias(folder: Path, only: list[str] | None) -> None:
    print("| Task | Balanced accuracy | Held out | Clauses | Learning, CPU s |\n|---|--:|---|--:|--:|")
    for path, _ in tasks(folder, only):
        if not (path / "bias.pl").exists():
            continue
        start, noise = time.process_time(), 0.2 * path.name.startswith("noisy")
        task = Task.read(path, contradictions=noise > 0)
        sides = [[each for each in task.examples if each.positive == label] for label in (True, False)]
        is_held_out = min(map(len, sides)) >= 20
        test = [each for side in sides for n, each in enumerate(side) if n % 10 < 3 or not is_held_out]
        training = [each for side in sides for n, each in enumerate(side) if n % 10 >= 3 or not is_held_out]
        learner = Learner(task.background, bias=task.bias, noise=noise)
        induce(learner, training, seconds=20)
        spent, score = time.process_time() - start, judged_by_swipl(path / "bk.pl", learner.to_prolog(), test)
        balanced = (score.recall + score.true_negatives / (score.true_negatives + score.false_positives)) / 2
        cells = f"{balanced:.3f} | {'yes' if is_held_out else 'no'} | {len(learner.clauses)} | {spent:.2f}"
        print(f"| {path.name} | {cells} |", flush=True)


def seconds(work: Callable[..., object], *args: object, **keywords: object) -> float:
    start = time.perf_counter()
    work(*args, **keywords)
    return time.perf_counter() - start


def speed(folder: Path, only: list[str] | None) -> None:
    print("| Task | Whole process, s | Learning alone, s | One more example, ms |\n|---|---|---|---|")
    relprof = Path(sys.executable).with_name("relprof")
    for path, noise in tasks(folder, only):
        command = [relprof, "induce", path, "--noise", str(noise)]
        process = [seconds(subprocess.run, command, capture_output=True, check=True) for _ in range(3)]
        task = Task.read(path)
        learning = [seconds(induce, Learner(task.background, noise=noise), task.examples) for _ in range(3)]
        ordered, learner = shuffled(task.examples), Learner(task.background, noise=noise)
        last = max(1, len(ordered) // 10)
        learner.learn_many(ordered[:-last])
        one_more = statistics.mean(seconds(learner.learn, example) for example in ordered[-last:])
        times = statistics.median(process), statistics.median(learning), 1e3 * one_more
        print(f"| {path.name} | " + " | ".join(f"{each:.2f}" for each in times) + " |")


def random_trains(count: int) -> tuple[str, list[Example]]:
    """Eastbound: a long closed car, and another car with three wheels and a round load."""
    chance, facts, examples = random.Random(0), [], []
    for number in range(count):
        cars = []
        for place in range(chance.randint(2, 5)):
            car = f"t{number}_{place}"
            choices = ("long", "short"), ("closed", "open_car"), ("two_wheels", "three_wheels"), ("round", "square")
            *traits, shape = map(chance.choice, choices)
            facts += [f"has_car(t{number}, {car}). has_load({car}, {car}_load). {shape}({car}_load)."]
            facts += [f"{trait}({car})." for trait in traits]
            cars.append({*traits, shape})
        east = any({"long", "closed"} <= a and {"three_wheels", "round"} <= b for a in cars for b in cars if a is not b)
        examples.append(Example(Literal("eastbound", (f"t{number}",)), east))
    return "\n".join(facts), examples


def scale() -> None:
    print("| Trains | Reading, s | Learning, s | Clauses |\n|---|---|---|---|")
    Learner("warm(up)")
    for count in (1_000, 2_000, 5_000, 10_000):
        facts, examples = random_trains(count)
        learner = Learner()
        reading, learning = seconds(learner.add_background, facts), seconds(induce, learner, examples)
        print(f"| {count:,} | {reading:.2f} | {learning:.2f} | {len(learner.clauses)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["accuracy", "bias", "speed", "scale"])
    parser.add_argument("tasks", nargs="?", type=Path)
    parser.add_argument("--only", action="append", help="the name of a task; may be repeated")
    parser.add_argument("--orders", type=int, default=1, help="how many orders of the examples to try")
    args = parser.parse_args()
    if args.measure == "scale":
        scale()
    elif args.tasks is None:
        parser.error("give the folder of tasks")
    elif args.measure == "bias":
        with_bias(args.tasks, args.only)
    elif args.measure == "speed":
        speed(args.tasks, args.only)
    else:
        accuracy(args.tasks, args.only, args.orders)


if __name__ == "__main__":
    main()
