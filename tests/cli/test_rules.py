import pytest

from relprof.cli.exit_codes import Exit
from relprof.logic.grammar import parse_clauses

READER = "sea-stories"
RULE = "likes(B) :- author(B, jane_austen)."


def clauses(shell):
    return [rule["clause"] for rule in shell.json(f"rules {READER}")["rules"]]


def edits(shell):
    return [(edit["kind"], edit["text"]) for edit in shell.json(f"rules {READER}")["edits"]]


def test_rules_come_in_english_and_prolog(shell):
    rules, out = shell.json(f"rules {READER}")["rules"], shell(f"rules {READER} --all")
    assert len(shell(f"rules {READER}")) < len(out)
    assert rules and all(rule["english"] in out and rule["clause"] in out for rule in rules)
    assert [*map(str, parse_clauses(shell(f"rules {READER} --prolog")))] == clauses(shell)


def test_a_numeric_learner_shows_its_words(shell):
    assert "sea" in shell(f"rules {READER} --learner rocchio").partition("For:")[2].partition("Against:")[0]
    assert "no rules" in shell.fails(f"rules {READER} --learner rocchio --prolog", Exit.BAD_INPUT)


def test_an_added_rule_takes_effect_until_it_is_undone(shell):
    assert not shell.json(f"explain {READER} Emma")["liked"]
    shell(["rules", READER, "--add", RULE])
    assert shell.json(f"explain {READER} Emma")["liked"]
    assert "e1. added likes(" in shell(f"rules {READER}")
    shell(f"rules {READER} --undo")
    assert not shell.json(f"explain {READER} Emma")["liked"]


def test_bans_go_by_the_numbers_last_shown(shell):
    before = clauses(shell)
    shell(f"rules {READER} --ban 1 --ban 2")
    assert edits(shell) == [("ban", clause) for clause in before[:2]]
    assert not {*before[:2]} & {*clauses(shell)}
    shell(f"rules {READER} --restore e1 --restore e2")
    assert clauses(shell) == before


def test_vetoes_are_listed_and_restored_by_name(shell):
    shell(f"veto {READER} --author 'jane austen' --tag horror --word pirates --with series=Oz")
    assert edits(shell) == [("veto", name) for name in ("Jane Austen", "horror", "pirates", "Oz")]
    assert not shell.recommended(f"{READER} --tag horror")
    shell(f"rules {READER} --restore horror")
    assert shell.recommended(f"{READER} --tag horror")


def test_a_bad_rule_is_pointed_at(shell):
    _, line, pointer = shell.fails(["rules", READER, "--add", "likes(B) :- auhtor(B, x)."], Exit.BAD_INPUT).splitlines()
    assert pointer.index("^") == line.index("auhtor")


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        (f"rules {READER} --ban 1 --add 'likes(B) :- '", Exit.BAD_INPUT, "column"),
        (f"rules {READER} --ban 999", Exit.NOT_FOUND, "no rule 999"),
        (f"rules {READER} --ban 0", Exit.NOT_FOUND, "no rule 0"),
        (f"rules {READER} --restore 1", Exit.NOT_FOUND, "no edit 1"),
        (f"rules {READER} --undo", Exit.NOT_FOUND, "to undo"),
        (f"rules {READER} --ban 1 --learner rules", Exit.BAD_INPUT, "only show"),
        (f"veto {READER}", Exit.BAD_INPUT, "what to veto"),
        (f"veto {READER} --author 'Jane Austen' --tag horor", Exit.NOT_FOUND, "Did you mean 'horror'"),
    ],
)
def test_edits_are_made_together_or_not_at_all(shell, line, code, message):
    assert message in shell.fails(line, code)
    assert edits(shell) == []
