"""Which trains go east? Learn it one train at a time, then judge a new one and show the proof."""

from pathlib import Path

from relprof.logic import Learner, Task

task = Task.read(Path(__file__).with_name("trains"))
learner = Learner(task.background)

east = [example for example in task.examples if example.positive]
west = [example for example in task.examples if not example.positive]
for pair in zip(east, west, strict=True):
    for example in pair:
        for revision in learner.learn(example):
            print(revision)

learner.simplify()
print(f"\n{learner.theory}\n")

night_train = "has_car(night, van), short(van), closed(van), load(van, mail, 3)"
print(learner.classify("eastbound(night)", facts=night_train))
