"""One reader per runtime. Each takes unwrapped lines, yields traces and claims the lines that they stood on."""
