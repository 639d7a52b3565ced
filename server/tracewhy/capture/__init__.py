"""The only code that runs the user's programs, and only when asked to. It leaves no file of its own in the project."""
