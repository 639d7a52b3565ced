"""What names mean: modules, definitions, types, callers and writers. It knows no failure, score or sentence."""
