"""Sequelize."""

from tracewhy.knowledge.libraries.node import CODE, DECLARE, INSIDE, WRONG_VALUE, Q, without
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_ASSOCIATES = r"\.(?:hasMany|hasOne|belongsTo|belongsToMany)\(\s*(?:\w+\.)?"
_OPTION = r"(?:where|include|attributes|order|limit|offset|raw|nest|transaction|lock|paranoid|group|logging|plain)\b"

LANGUAGE = "javascript"
PACKAGES = ("sequelize",)
MEANINGS = (
    Meaning(
        "not_associated", r"(?P<target>\w+) is not associated to (?P<source>\w+)!",
        (Unless(CODE, r"(?i:\b{source})" + _ASSOCIATES + r"(?i:{target})\b"),
         At(CODE, r"(?i:\b{target})" + _ASSOCIATES + r"(?i:{source})\b")),
        "the association is declared in one direction only",
        "{place} associates `{target}` with `{source}`, but a query on `{source}` can include `{target}` only if "
        "`{source}` declares its own side.",
        "Add the other side, as with `{source}.hasMany({target})` or `{source}.belongsTo({target})`.",
    ),
    Meaning(
        "alias_missing", r"(?P<target>\w+) is associated to (?P<source>\w+) using an alias",
        (Given(CODE, _ASSOCIATES + r"(?i:{target}),[^;]{0,200}?\bas:\s*" + Q + r"(?P<alias>\w+)", "declared",
               "names it"),
         At(Scope.REACHED, r"\binclude:[^;]{0,300}?\b(?P<at>(?i:{target}))\b(?![^;]{0,80}\bas:\s*." + r"{alias}\b)")),
        "the include does not use the alias `{alias}`",
        "{declared} declares the association as `{alias}`, and {place} includes `{target}` without that name.",
        "Write `{ model: {target}, as: '{alias}' }`.",
    ),
    Meaning(
        "where_left_out", r"Missing where|" + WRONG_VALUE,
        (At(Scope.REACHED, r"\b[A-Z]\w*\.(?P<method>findOne|findAll|findAndCountAll|count|destroy)\(\s*(?P<at>\{\s*(?!"
            + _OPTION + r"|truncate|force|cascade|distinct|col\b|reject|subQuery|having|useMaster|individual)"
            r"(?P<fields>(?P<key>\w+)[^{}]{0,200}?)\s*\})\s*\)"),
         Unless(CODE + " package.json", r"\bmongoose\b")),
        "the condition is not under `where`",
        "`{method}` takes options, so `{key}` at {place} is ignored and does not select any rows.",
        "Write `{ where: { {fields} } }`.", write="{ where: { {fields} } }",
    ),
    Meaning(
        "where_undefined", r'WHERE parameter "(?P<column>\w+)" has invalid "undefined" value',
        (At(Scope.FAILING, r"\bwhere:\s*\{[^{}]{0,200}?\b{column}:\s*(?P<at>(?P<value>[\w.]+))"),),
        "`{value}` is `undefined`",
        "{place} compares `{column}` with `{value}`, which is `undefined`, and Sequelize refuses that in a `where`.",
        "Give `{value}` a value, or add the condition only when it has one.", is_settled=False,
    ),
    Meaning(
        "update_gives_count", WRONG_VALUE,
        (At(Scope.REACHED, DECLARE + r"(?P<name>\w+)\s*=\s*await (?P<at>(?P<model>[A-Z]\w*)\.update)\((?=" + INSIDE
            + r"{0,600}?(?:\b(?P=name)\.(?!length\b)\w|\.json\((?P=name)\)))"),),
        "`{model}.update` does not return the row",
        "`{model}.update` at {place} gives an array that starts with the number of changed rows, but `{name}` is used "
        "as the row.",
        "Load the row, and call `update` on that instance.",
    ),
    Meaning(
        "attribute_not_given", r"notNull Violation: (?P<model>\w+)\.(?P<column>\w+) cannot be null",
        (At(Scope.REACHED, r"(?P<at>(?i:\b{model})\.create)\(\s*\{" + without(r"(?<![.\w]){column}\b|\.\.\.")),
         Given(CODE, r"\b{column}:\s*\{[^{}]{0,200}allowNull:\s*false", "rule", "requires `{column}`")),
        "`{column}` is not given",
        "{rule} does not allow `{column}` to be null, and {place} creates a `{model}` without it.",
        "Pass `{column}` to `create`, or give the attribute a `defaultValue`.",
    ),
)  # fmt: skip
