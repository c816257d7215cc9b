"""The language of items: its relations and their facts, and clauses over them checked, evaluated, worded, exported."""
