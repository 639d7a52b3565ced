"""One rule per file. Its `find(case)` yields a `Diagnosis` only when that accounts for the symptom."""
