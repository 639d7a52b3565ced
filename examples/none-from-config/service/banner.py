WIDTH = 40


def build_banner(name, region):
    title = f" {name} {format_tag(region)} "
    return title.center(WIDTH, "=")


def format_tag(text):
    return f"[{text.upper()}]"
