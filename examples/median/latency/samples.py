# The path of each request, and its duration in milliseconds.
REQUESTS = [
    ("/search", 120),
    ("/login", 45),
    ("/search", 340),
    ("/login", 51),
    ("/search", 95),
]
