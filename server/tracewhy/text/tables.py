"""Rows of CSV and TSV files."""

from __future__ import annotations

import csv


def cells(row: str, header: str) -> list[str]:
    """Split at whichever delimiter the header uses most."""
    return next(csv.reader([row], delimiter=max(",;\t", key=header.count)), [])
