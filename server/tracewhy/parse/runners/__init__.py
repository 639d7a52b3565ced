"""One reader a test runner. They add what the runner said about the test to the trace that it printed."""
