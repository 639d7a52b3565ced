"""Mongoose."""

from tracewhy.knowledge.libraries.node import ASSERTION, CODE, IN_BLOCK, without
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope

LANGUAGE = "javascript"
PACKAGES = ("mongoose",)
MEANINGS = (
    Meaning(
        "callback_removed", r"\.(?P<method>\w+)\(\) no longer accepts a callback",
        (At(Scope.STACK, r"\.(?P<at>{method})\([^;]{0,300}?(?:=>|\bfunction\b|\b(?:callback|cb|done)\))"),),
        "`{method}` no longer takes a callback",
        "Mongoose 7 removed callbacks, and {place} passes one to `{method}`.",
        "Drop the callback and `await` the result.",
    ),
    Meaning(
        "object_id_compared", ASSERTION + r"|(?i:forbidden|not (?:allowed|authori[sz]ed))",
        (At(Scope.REACHED, r"(?P<at>(?P<left>[\w.]+\._id)\s*(?P<operator>[=!]==)\s*(?P<right>(?!undefined|null)[\w.]++)"
            r"(?!\()|(?<![\w.])[\w.]+\s*[=!]==\s*[\w.]+\._id\b(?![.?]))"),
         Given(Scope.SAME_FILE, r"\bmongoose\b|\bmodels?/")),
        "ObjectIds are compared by identity",
        "An `_id` is an object, so the strict comparison at {place} finds it different from an equal id and from its "
        "string.",
        "Compare with `.equals(...)`, or compare the `String(...)` of both sides.", is_settled=False,
    ),
    Meaning(
        "arrow_loses_document", r"properties of undefined|this\.\w+ is not a function|" + ASSERTION,
        (At(CODE, r"(?:\.(?:methods|statics)\.\w+\s*=|\.virtual\([^()]{1,40}\)"
            r"\s*\.[gs]et\(|[sS]chema\.pre\([^(),]{1,40},)"
            r"\s*(?:async\s*)?(?P<at>\([^()]{0,80}\)\s*=>)(?=\s*\{" + IN_BLOCK
            + r"\bthis\b|[^\n{]{0,120}(?:\$\{)?this\b)"),),
        "an arrow function does not get the document as `this`",
        "Mongoose passes the document or the model as `this`, which the arrow function at {place} cannot receive.",
        "Write it with `function`.",
    ),
    Meaning(
        "path_not_given", r"(?P<model>\w+) validation failed: (?P<path>\w+): Path `\w+` is required",
        (At(CODE, r"(?P<at>\bnew {model}|\b{model}\.create)\(\s*\{" + without(r"(?<![.\w]){path}\b|\.\.\.")),
         Given(CODE, r"\b{path}:\s*\{[^{}]{0,200}required:", "rule", "requires `{path}`")),
        "`{path}` is not given",
        "The schema requires `{path}` at {rule}, and {place} makes a `{model}` without it.",
        "Pass `{path}`, or give it a `default` in the schema.", is_settled=False,
    ),
    Meaning(
        "required_misspelled", r"Missing expected|instead of rejecting|" + ASSERTION,
        (At(CODE, r"\b(?P<path>\w+):\s*\{\s*type:[^{}]{0,120}?\b(?P<at>require)\s*:\s*(?:true|\[)"),
         Given(Scope.FUNCTIONS, r"\b{path}\b|(?i:requir|missing|without|reject)")),
        "the option is `required`, not `require`",
        "Mongoose ignores the unknown option `require` at {place}, so `{path}` may be left out.",
        "Write `required`.", write="required",
    ),
)  # fmt: skip
