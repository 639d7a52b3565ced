"""openpyxl."""

from tracewhy.knowledge.meanings import Alike, At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import FAILING, PATH, PY, REACHED, SAME_FUNCTION, Q, without

LANGUAGE = "python"
PACKAGES = ("openpyxl",)
MEANINGS = (
    Meaning("counted_from_zero", r"Row or column values must be at least 1|Invalid column index 0",
        (Given(FAILING, r"\.cell\(|get_column_letter\(", "use"),
         At(PATH, r"\benumerate\([^,\n]*\):|\brange\((?:0, )?[^,\n]*\):|\b(?:row|column)=0")),
        "rows and columns are counted from 1", "{place} starts at 0, and {use} takes that number as a row or a column.",
        "Start at 1, as with `enumerate(..., start=1)`."),
    Meaning("cells_for_values", r"(?:not|and|:|type) '?(?:ReadOnly)?Cell\b|'(?:ReadOnly)?Cell' (?:object|and)|<"
        r"(?:ReadOnly)?Cell '",
        (At(REACHED, r"\.(?P<at>iter_(?:rows|cols))\(" + without("values_only=True")),
         Unless(SAME_FUNCTION, r"\.value\b")),
        "`{at}` gives cells, not their values",
        "`{at}` at {place} yields `Cell` objects, and nothing reads their `.value`.", "Pass `values_only=True`."),
    Meaning("formula_for_its_value", r"(?:float|int)\b.*: '=|assert '=[A-Z(]|AssertionError: '=",
        (At(REACHED, r"\b(?P<at>load_workbook)\(" + without("data_only=True")),),
        "a cell gives its formula, not its value",
        "Without `data_only=True`, `load_workbook` at {place} reads each formula as text.",
        "Pass `data_only=True`, which reads the results that a spreadsheet program last saved."),
    Meaning("sheet_named_otherwise", r"Worksheet (?P<name>.{1,31}) does not exist",
        (At(FAILING, rf"\[{Q}(?P<at>{{name}}){Q}\]"),
         Given(PY, rf"(?:\.title = |create_sheet\((?:title=)?){Q}(?P<real>[^\"'\n]+)", note="names a sheet `{real}`"),
         Alike("{name}", "{real}")),
        "no sheet is named `{name}`", "{place} asks for `{name}`, but {other} names the sheet `{real}`.",
        "Write `{real}`.", write="{real}"),
    Meaning("time_zone_in_cell", r"Excel does not support timezones",
        (At(REACHED, r"\b(?:datetime\.now\((?!\))|timezone\.now\()(?!.*tzinfo=None)"),),
        "Excel cannot store a time zone",
        "{place} makes a datetime with a time zone, and a cell takes only one without.",
        "Write it to the cell with `.replace(tzinfo=None)`.", is_settled=False),
)  # fmt: skip
