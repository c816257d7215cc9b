"""Four family relations at once, two of them built on the other two."""

from pathlib import Path

from relprof.logic import Learner, Task, induce

task = Task.read(Path(__file__).with_name("family"))
learner = Learner(task.background, uses={"grandfather": ["father"], "aunt": ["sibling"]})
induce(learner, task.examples)
print(f"{learner.theory}\n")

# The proof goes down through the lower concept.
print(learner.classify("aunt(kate, rose)"), end="\n\n")

# A wrong proof is repaired where it is wrong: here in `father`, though the example is about `grandfather`.
draft = """
    father(X, Y) :- parent(X, Y).
    grandfather(X, Z) :- father(X, Y), parent(Y, Z).
"""
repairer = Learner(task.background, theory=draft)
repairer.learn("grandfather(arthur, jack)")
for revision in repairer.learn("grandfather(beatrice, jack)", positive=False):
    print(revision)
