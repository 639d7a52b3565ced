"""Rendering only draws: it decides nothing, and whatever came from a trace or a file stays inert text in the output."""
