"""Markdown tables, as docs/results.md has them."""


def print_table(header, rows):
    """The first column holds labels, and the others figures."""
    print(line(header), "|---|" + "--:|" * (len(header) - 1), *map(line, rows), "", sep="\n", flush=True)


def line(cells):
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def rounded(value):
    """Two significant digits, or a whole number. Nothing for None."""
    return "" if value is None else f"{value:,.0f}" if value >= 10 else f"{value:.2g}"
