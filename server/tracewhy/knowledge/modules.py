"""What the standard libraries hold."""

from __future__ import annotations

import sys

STANDARD_MODULES = sys.stdlib_module_names
STANDARD_NAMES = {
    name: module
    for module, names in {
        "collections": "Counter OrderedDict defaultdict deque namedtuple",
        "contextlib": "contextmanager suppress",
        "dataclasses": "asdict dataclass",
        "datetime": "timedelta timezone",
        "decimal": "Decimal",
        "enum": "Enum IntEnum",
        "fractions": "Fraction",
        "functools": "cached_property lru_cache partial reduce wraps",
        "io": "BytesIO StringIO",
        "itertools": "groupby islice",
        "math": "ceil floor sqrt",
        "pathlib": "Path",
        "typing": "Any Callable Dict Iterable List Optional Tuple Union",
    }.items()
    for name in names.split()
}
# Each of these modules has a member of its own name. These attributes are the member's, not the module's.
NAMESAKES = {"datetime": r"now|utcnow|today|strptime|from\w+|combine"}
NODE_MODULES = (
    "assert", "child_process", "fs", "http", "https", "os", "path", "url", "util", "zlib", "crypto", "buffer", "dns",
    "domain", "events", "net", "stream", "timers", "tls", "vm",
)  # fmt: skip
# The packages that are installed under another name than they are imported by.
DISTRIBUTIONS = {
    "PIL": "pillow", "bs4": "beautifulsoup4", "cv2": "opencv-python", "dateutil": "python-dateutil",
    "docx": "python-docx", "dotenv": "python-dotenv", "jose": "python-jose", "jwt": "pyjwt", "magic": "python-magic",
    "multipart": "python-multipart", "MySQLdb": "mysqlclient", "rest_framework": "djangorestframework",
    "serial": "pyserial", "skimage": "scikit-image", "sklearn": "scikit-learn", "slugify": "python-slugify",
    "yaml": "pyyaml", "corsheaders": "django-cors-headers", "django_filters": "django-filter",
}  # fmt: skip
