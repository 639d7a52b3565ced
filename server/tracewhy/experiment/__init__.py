"""`run --experiment`: rerun what failed in a copy of the project, try edits there, and rank with what that showed."""
