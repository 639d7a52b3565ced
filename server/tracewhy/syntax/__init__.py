"""Syntax only: what a file says, never what it means. A broken file gives a partial answer."""
