"""Django."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Unless

PACKAGES = ("django",)
MEANINGS = (
    Meaning(
        "namespace_left_out",
        r"NoReverseMatch: Reverse for '(?P<route>[\w-]+)' not found",
        (
            Given(
                "*urls*.py",
                r"""^app_name = ["'](?P<app>\w+)["'](?=[\s\S]*name=["']{route}["'])""",
                "urls",
                "sets `app_name` to `{app}`",
            ),
            Unless("*urls*.py", r"""\A(?![\s\S]*^app_name)[\s\S]*name=["']{route}["']"""),
            At("*.html *.py", r"""(?:\{% *url +|\b(?:reverse|reverse_lazy|redirect)\(\s*)["'](?P<at>{route})["']"""),
        ),
        "no URL is named `{route}`",
        "{urls} sets `app_name` to `{app}`, so the route that {place} calls `{route}` is named `{app}:{route}`.",
        "Write `{app}:{route}`.",
        write="{app}:{route}",
    ),
)
