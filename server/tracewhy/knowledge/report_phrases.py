"""The ways in which an English report describes a few symptoms."""

_ONLY = r"(?:only|just|always|merely|nothing but|equals?|same as|matches)"
_LAST = r"(?:last|final|latest|most recent(?:ly)?|newest|bottom)"
_EARLIER = r"(?:earlier|previous|preceding|prior|other|rest)"
_DROPPED = r"(?:ignor|lost|los[ei]|dropp?|discard|forg[eo]t|miss|skip|vanish|disappear|left out|replac)"
KEEPS_ONLY_THE_LAST = (
    rf"\b{_ONLY}\b(?: \S+){{0,5}} {_LAST}\b(?! (?:version|release))",
    rf"\b{_LAST}\b(?: \S+){{0,4}} (?:only|alone|wins|counts|survives|is counted)\b",
    rf"\b{_EARLIER}\b(?: \S+){{0,6}} {_DROPPED}|\b{_DROPPED}\w*(?: \S+){{0,3}} {_EARLIER}\b",
    rf"\b(?:all|every\w*)(?: \S+)? (?:but|except|before) the {_LAST}\b",
    r"(?:\bnot|n't|\bnever|instead of|rather than)(?: \S+){0,2} "
    r"(?:accumulat|summ(?:ed|ing)|sum\b|add(?:s|ed|ing)? (?:\S+ )?(?:up|together))",
)
CONCURRENCY = (
    r"\b(?:multi-?)?thread|\bconcurren|\bparallel|\bsimultaneous|\brac(?:e|y|ing)\b|\bgoroutine|\bcontention",
    r"\b(?:under|heavy|high|peak) (?:\w+ )?(?:load|traffic|stress)\b|\b(?:load|stress)[ -]test",
    r"\bwhen (?:\S+ ){0,3}busy\b",
    r"\bat (?:the same (?:time|moment)|once)\b|\b(?:several|many|multiple|two|more than one|\d+) workers?\b",
)
LOST_UPDATES = (
    r"\d,? (?:\w+ ){0,2}(?:not|instead of|rather than|out of|but|expected)(?: \w+){0,3} \d",
    r"\b(?:lost|los(?:es?|ing)|miss(?:es|ed|ing)|drop(?:s|ped)|drifts?|under-?count\w*)\b",
    r"\b(?:short|fewer|less than|lower|too (?:low|small))\b",
    r"\b(?:count\w*|total|balance|sum|tally|number|stock)\b(?: \S+){0,6} "
    r"(?:wrong|off|incorrect|inconsistent|varies|differ\w*)\b",
)

COMPLAINS = (
    r"(?i)\b(?:bugs?|crash\w*|fail\w*|\w*errors?|\w*exceptions?|\w*warnings?|traceback|wrong\w*|incorrect\w*|invalid"
    r"|broken|breaks?|regress\w+|missing|ignor\w+|los(?:t|es|ing)|hangs?|freez\w+|leak\w*|slow\w*|unexpected\w*"
    r"|inconsistent\w*|improper\w*|raises?|throws?|corrupt\w*|duplicate[ds]?|overwrit\w+|drop(?:s|ped)|drifts?|stuck"
    r"|fatal|panic\w*|misleading|inaccurate|reproduce|mismatch\w*|should(?: not|n't)? (?!we|i\b|you)"
    r"|(?:does|do|is|are|was|can|could|did|wo)(?: not|n't) (?!wait|know|think|forget|worry|believe|sure)"
    r"|cannot|unable to|instead of|rather than|expected|no longer|twice|without (?:its|a|an|the|any)|not \d|fewer"
    r"|too (?:small|large|big|low|high|many|few|long|short)|off by|always (?:just|returns|gives|shows)"
    r"|(?:only|just) (?:\w+ ){0,3}(?:last|final|most recent))"
)
# The words of a feature request. They count only if the text also has a name that is spelled as code.
REQUESTS = (
    r"(?i)\b(?:add|allow|support|mak|us|remov|drop|deprecat|improv|optimi[sz]|enhanc|implement|chang|provid|expos"
    r"|overrid|renam|propos|request|return|giv)(?:e|e?s|ing|al)?\b|\b(?:would be|feature|currently|when|not|but)\b"
)
RELEASE_NOTE = (
    r"\W*(?:(?:[Vv]ersion |[Rr]elease |v)?\[?\d+\.\d+|What's new|Changelog|Release notes|Bug ?fixes|Features|Highlights"
    r"|Added|Fixed|Removed|Changed|Improved|Updated|Deprecated|Upgraded|Dropped|Bumped|New\b|Thanks to)"
)
