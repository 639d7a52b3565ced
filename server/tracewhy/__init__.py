"""A stack trace says where a program died; tracewhy says where to fix it, and why."""

__version__ = "0.1.0"
