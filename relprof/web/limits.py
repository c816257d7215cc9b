"""The most that one request may bring or ask for."""

BODY_BYTES = 1_000_000
UPLOAD_BYTES = 20_000_000
UPLOAD_ROWS = 50_000
PAGE_SIZE = 200
OFFSET = 1_000_000_000
RANK = 1_000  # how far down a list of recommendations a page may start
RULE_CHARS = 2_000
NAME_CHARS = 1_000  # an id, a search, or a name to filter by or to veto
FILTERS = 50
WORKERS = 64
NUMBER = 1_000_000_000  # a rating or an end of a scale, either side of zero
