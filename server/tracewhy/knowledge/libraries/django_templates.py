"""Django's templates."""

from tracewhy.knowledge.libraries.django import APPS, MODELS, SETTINGS
from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import HANDLER, PY, REACHED, SAME_CLASS, SAME_FILE, Q

LANGUAGE = "python"
PACKAGES = ("django",)


_CODE = "*.html *.py"
_NO_TEMPLATE = r"TemplateDoesNotExist: (?P<template>[\w./-]+)"
_NO_TAG = r"Invalid (?:block tag(?: on line \d+)?|filter): '(?P<tag>\w+)'"
_NOT_LOADED = r"\A(?![\s\S]*\{% *load [^%]*\b{library}\b)[\s\S]*?(?:\{% *|\| ?)(?P<at>{tag})\b"
_TOP = At(SAME_FILE, r"\A(?:[\s\S]{0,300}?\{% *extends[^%]{0,200}%\}\n?)?(?P<at>)")  # where a `load` goes
_NOT_BOUND = Unless(SAME_FILE, r"\{%[^%]*(?:\bfor [\w, ]*\b{name}\b[\w, ]* in |\bas {name}\b|\b{name}=)")

MEANINGS = (
    # Templates
    *(Meaning(f"{library}_not_loaded", _NO_TAG.replace(r"\w+", tags),
        (Given("*.html", _NOT_LOADED.replace("{library}", library), "use", "uses `{tag}`"), _TOP),
        f"`{{tag}}` is used without `{{% load {library} %}}`",
        f"{{use}} uses `{{tag}}` from the `{library}` library, which each template must load for itself.",
        f"Add `{{% load {library} %}}` here.", write=f"{{% load {library} %}}\n")
      for library, tags in (("static", "static"), ("i18n", "(?:block)?trans(?:late)?"),
                            ("humanize", "intcomma|intword|naturaltime|naturalday|ordinal"))),
    Meaning("own_tags_not_loaded", _NO_TAG,
        (Given("templatetags/*.py", r"""\bdef {tag}\(|register\.\w+\((?:name=)?["']{tag}["']""", "tags", "defines it"),
         Given("*.html", _NOT_LOADED.replace("{library}", r"(?!(?:static|i18n|humanize)\b)\w+"), "use"), _TOP),
        "`{tag}` is used without `{% load %}`",
        "`{tag}` is defined at {tags}, but {use} uses it without loading that module.",
        "Add `{% load ... %}` with that module's name at the top of this template."),
    Meaning("tag_not_closed", r"(?:Invalid block tag on line \d+: 'end\w+', expected |Unclosed tag on line \d+: '\w+'\."
        r" Looking for one of: ).*?\bend(?P<tag>\w+)",
        (At("*.html", r"\{% *(?P<at>{tag})\b(?!(?:(?!\{% *{tag}\b)[\s\S]){0,9000}?\{% *end{tag}\b)"
            r"(?!(?:[\s\S]{0,9000}?\{% *end{tag}\b(?:(?!\{% *{tag}\b)[\s\S]){0,9000}?\{% *end{tag}\b))"),),
        "`{% {tag} %}` is never closed", "The `{% {tag} %}` at {place} has no `{% end{tag} %}`.",
        "Add `{% end{tag} %}` where the block ends."),
    Meaning("python_in_template", r"Could not parse the remainder: '(?P<rest>[(\[].*)' from '(?P<written>.+)'",
        (At("*.html", r"\{[{%][^}\n]{0,200}?(?P<at>{written})"),),
        "a Django template cannot parse `{rest}`",
        "{place} writes `{written}` as Python, but Django's templates have no parentheses or square brackets.",
        "Use dots alone, as in `items.count` or `items.0`. Work out anything that needs arguments in the view."),
    Meaning("template_spacing", r"Could not parse the remainder: '(?:[=!<>]=?|:).*' from '(?P<written>.+)'",
        (At("*.html", r"\{[{%][^}\n]{0,200}?(?P<at>{written})"),),
        "the spaces in `{written}` are wrong", "Django splits a tag at its spaces, so it cannot parse `{written}`.",
        "Put a space on each side of a comparison, and none around a filter's colon."),
    Meaning("staticfiles_removed", r"'(?P<old>staticfiles|admin_static)' is not a registered tag library",
        (At("*.html", r"\{% *load [^%]{0,99}?(?P<at>{old})"),),
        "the tag library `{old}` is gone", "Django 3.0 removed `{old}`; its tags are in `static`.",
        "Write `{% load static %}`.", write="static"),
    Meaning("template_folder_left_out", _NO_TEMPLATE,
        (Unless("templates/{template}", r"\A"), Given("templates/*/{template}", r"\A", "file", "is the template"),
         At(_CODE, r"""["'](?P<at>{template})["']""")),
        "the name `{template}` lacks its folder",
        "A template is named by its whole path below `templates/`, and this one is in a subfolder: {file}.",
        "Put that folder before `{template}`."),
    Meaning("template_app_not_installed", _NO_TEMPLATE,
        (Given("{template:first}/templates/{template}", r"\A", "file", "is the template"),
         Unless(SETTINGS, r"""["'](?:\w+\.)*{template:first}(?:\.apps\.\w+)?["']"""), APPS),
        "`{template:first}` is not in `INSTALLED_APPS`",
        "The template exists at {file}, but Django searches only the `templates` folders of installed apps.",
        'Add `"{template:first}"` to `INSTALLED_APPS`.'),
    Meaning("template_folder_not_searched", _NO_TEMPLATE,
        (Given("templates/{template}", r"\A", "file", "is the template"),
         At(SETTINGS, r"""\A(?:(?![\s\S]*["']APP_DIRS["']: False)|(?=[\s\S]*["']DIRS["']: \[\w))[\s\S]*?"""
            r"""(?P<at>["']DIRS["']: \[\]|["']APP_DIRS["']: False)|["']APP_DIRS["']: False""")),
        "the folder of `{template}` is not searched",
        "The template exists at {file}, but `TEMPLATES` has `{at}` at {place}, so that folder is not searched.",
        "List a project-wide `templates` folder in `DIRS`; an app's own needs `APP_DIRS` to be true."),
    Meaning("list_has_other_name", FAILED_CHECK,
        (At(HANDLER, r"^class (?P<at>(?P<view>\w+))\(.*\bListView\b"),
         Given(SAME_CLASS, rf"template_name = {Q}(?P<template>[\w/.-]+)", "named"),
         Given("{template}", r"\{% *for \w+ in (?P<name>(?!page_obj|messages)[a-z]\w+)(?<!_list) *%\}", "use",
            "loops over `{name}`"),
         _NOT_BOUND, Unless("*context*.py", "{name}"), Unless(HANDLER, rf"{Q}{{name}}{Q}|\b{{name}}=")),
        "`{view}` passes nothing named `{name}`",
        "{use} loops over `{name}`, but `{view}` at {place} does not give its list that name, so the loop is empty.",
        'Set `context_object_name = "{name}"`.'),
    Meaning("block_not_in_parent", FAILED_CHECK,
        (Given(REACHED, rf"{Q}(?P<template>[\w/.-]+\.html){Q}", "view"),
         At("{template}", rf"\A\s*\{{% *extends {Q}(?P<parent>[\w/.-]+){Q}(?:(?!\{{% *block)[\s\S]|"
            rf"(?:\{{% *block \w+ *%\}}.*endblock.*)){{0,600}}?\{{% *block (?P<at>(?P<name>\w+)) *%\}}$"),
         Given("{parent}", r"\A(?![\s\S]*\{% *(?:extends|block {name})\b)", "base", "has no such block")),
        "`{parent}` has no block `{name}`",
        "{place} fills the block `{name}`, but `{parent}` does not declare it, so its content is left out of the page.",
        "Use the name of a block in `{parent}`."),
    Meaning("attribute_renders_empty", FAILED_CHECK,
        (Given(REACHED, rf"{Q}(?P<template>[\w/.-]+\.html){Q}", "view"),
         At("{template}", r"\{\{ *(?P<row>\w+)\.(?P<at>(?P<name>(?!id\b|pk\b|get_)\w+))(?<!_set)(?<!_id)\b"),
         Given(MODELS, r"^class (?P<model>(?i:{row}))\(models\.Model\)", note="declares `{model}`"),
         Unless(PY, rf"\b{{name}} ?[=:]|\bdef {{name}}\(|_name={Q}{{name}}{Q}|{Q}{{name}}{Q}:|__{{name}}\b")),
        "`{model}` has no attribute `{name}`",
        "{place} shows `{row}.{name}`, which `{model}` at {other} does not have, and Django renders that as empty.",
        "Use the name that the model gives it."),
)  # fmt: skip
