"""Compare learners on any catalogue and ratings."""
