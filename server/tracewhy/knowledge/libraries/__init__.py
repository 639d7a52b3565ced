"""One table per library. Its `MEANINGS` are tried where one of its `PACKAGES` is used, or always if it has none."""
