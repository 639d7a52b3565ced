"""What git knows of the project. Nothing here writes to the repository or starts one of its programs."""
