import random
import subprocess

import pytest

from relprof.logic import Example, Literal


@pytest.fixture
def in_swipl(tmp_path):
    """Loads programs in plain swipl, which must not warn, and gives its verdict on each goal."""

    def verdicts(programs, goals):
        query = f"verdicts :- forall(member(G, [{', '.join(map(str, goals))}]), (G -> writeln(yes) ; writeln(no)))."
        files = [tmp_path / f"program{number}.pl" for number in range(len(programs) + 1)]
        for file, text in zip(files, [*programs, f":- encoding(utf8).\n{query}"], strict=True):
            file.write_text(text, encoding="utf-8")
        command = ["swipl", "--on-warning=status", "--on-error=status", "-g", "verdicts", "-t", "halt", *files]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return [word == "yes" for word in done.stdout.split()]

    return verdicts


@pytest.fixture
def trains():
    """Random trains labelled by a rule over their cars: the shared facts, and the examples."""

    def make(rule, count=60, seed=0, own=False, name="t{}".format, car_name="c{}_{}".format):
        chance, shared, examples = random.Random(seed), [], []
        for number in range(count):
            train, cars, facts = name(number), [], []
            for place in range(chance.randint(1, 3)):
                car = car_name(0 if own else number, place)
                traits = {trait: chance.random() < 0.5 for trait in ("long", "closed")}
                traits |= {"colour": chance.choice(["red", "blue", "green"]), "weight": chance.randint(10, 99) / 10}
                facts += [Literal("has_car", (train, car))]
                facts += [Literal(trait, (car,)) for trait in ("long", "closed") if traits[trait]]
                facts += [Literal(trait, (car, traits[trait])) for trait in ("colour", "weight")]
                cars.append(traits)
            shared += [] if own else facts
            examples.append(Example(Literal("east", (train,)), bool(rule(cars)), facts if own else None))
        return shared, examples

    return make
