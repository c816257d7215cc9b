"""Theories, revisions and explanations as objects, and their wording."""
