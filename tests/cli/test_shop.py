"""A shop's day on the command line: fields, events and background knowledge."""

from pathlib import Path

import pytest

from relprof.cli.exit_codes import Exit


@pytest.fixture
def shop(bare):
    Path("products.csv").write_text("sku,name,category,price\na,Dome,tents,120\nb,Ridge,tents,80\nc,Wok,pans,30\n")
    Path("log.csv").write_text("customer,sku,event\nann,a,purchase\nann,b,share\n")
    assert "price (number)" in bare("import items products.csv")
    assert "--strength share=" in bare.fails("import events log.csv", Exit.BAD_INPUT)
    assert "Added 2 events from 1 user." in bare("import events log.csv --strength share=0.5")
    return bare


def test_events_are_recorded_listed_and_exported(shop):
    assert shop("record ann Wok return").startswith("You returned Wok.")
    assert [each["id"] for each in shop.json("recommend ann --where 'price<100'")["recommendations"]] == ["b"]
    shop("export ratings out.csv")
    shop("import items products.csv --db copy.db")
    shop("import events out.csv --strength share=0.5 --db copy.db")
    assert shop.json("events ann --db copy.db") == shop.json("events ann")
    shop("events ann --forget Wok")
    assert [each["event"] for each in shop.json("events ann")["events"]] == ["share", "purchase"]


def test_background_comes_from_prolog_and_tables(shop):
    Path("isa.csv").write_text("child,parent\ntents,outdoor\n")
    Path("kinds.pl").write_text("kind(B, K) :- tag(B, C), isa(C, K).")
    Path("bad.pl").write_text("% A slip.\nodd(B) :- item(B), isaa(B, _).\n")
    assert shop.json("import background isa.csv kinds.pl")["relations"] == {"isa/2": 1, "kind/2": 2}
    assert "bad.pl, line 2: nothing defines isaa/2" in shop.fails("import background bad.pl --add", Exit.BAD_INPUT)
    shop("export background all.pl")
    assert Path("all.pl").read_text() == "isa(tents, outdoor).\nkind(B, K) :- tag(B, C), isa(C, K).\n"
