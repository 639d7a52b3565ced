"""What an error means, as far as that follows from its words alone. It is said when no table has found the cause.

Each module has `GLOSSES`, from a pattern to one or two sentences. The pattern is searched in `module.Type: message`,
with the message on one line, and its named groups fill the sentences' `{holes}` as in `meanings.py`. The first that
fits is used. A gloss has to be true whenever its pattern fits, and has to say more than the message does.
"""
