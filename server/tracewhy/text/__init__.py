"""Text with no knowledge of a project or a failure: words, spelling, secrets and the parts of sentences."""
