"""The project's files: where they start, which are its own, and their bytes."""
