"""Items, their analysed text, ratings and other readers: what every learner learns from."""
