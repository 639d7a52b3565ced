"""Fit the ranker on real bugs, and score each repository with weights that were fitted without it."""
