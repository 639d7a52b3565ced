"""One reader per test runner. Each adds what the runner said about the test to the trace that it printed."""
