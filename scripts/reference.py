"""The manual's references, as Markdown: from the headers' comments, and from the package's docstrings."""

import ast
import re
import textwrap
from collections.abc import Iterator

from header import ROOT

NOTICE = "<!-- Written by scripts/manual. Do not edit. -->"

# ---- C

# A section's title; or else a comment, if there is one, and the declaration or macro that follows it.
ITEM = re.compile(
    r"^/\* ---- (?P<section>.*?) -+ \*/"
    r"|^(?:/\*\*(?P<comment>(?:(?!\*/).)*)\*/\n)?"
    r"(?P<code>#define PENNA_\w+\(.*?\)(?= )|(?:typedef (?:struct|enum)|enum) \{(?:[^\n]*?|.*?^)\}[^;]*;"
    r"|(?:PENNA_API|typedef) [^;]*;)",
    re.DOTALL | re.MULTILINE,
)


def prose(comment: str) -> str:
    text = re.sub(r"^ \*(?:  |$)", "", comment.removeprefix(" @file").strip(" "), flags=re.MULTILINE)
    text = re.sub(r"@p\s+(\w+)", r"`\1`", text).replace("@return", "It returns").strip()
    parts = re.split(r"(`[^`]*`|^    .*$)", text, flags=re.MULTILINE)
    parts[::2] = [
        re.sub(r"\b(?:penna_\w+(?:\(\))?|PENNA_\w+(?:\(n\)|\*)?)", r"`\g<0>`", part) for part in parts[::2]
    ]
    return "".join(parts)


def title(code: str) -> str:
    if code.startswith("enum"):
        names = re.findall(r"(PENNA_\w+) =", code)
        return ", ".join(names) if len(names) < 3 else f"{names[0]} and others"
    found = re.search(r"(\w+);$", code) or re.search(r"(\w+)\(", code)
    return found[1] if found else code


def c_items(text: str) -> Iterator[str]:
    for item in ITEM.finditer(text):
        if item["section"]:
            yield f"## {item['section']}"
        elif item["comment"] or not item["code"].startswith("#"):
            code = item["code"]
            if code.startswith("PENNA_API"):
                code = code.removeprefix("PENNA_API ").replace("\n" + " " * len("PENNA_API "), "\n")
            yield f"### {title(code)}\n\n```C\n{code}\n```"
            if item["comment"]:
                yield prose(item["comment"])


def of_c() -> str:
    main, point = (
        (ROOT / "include" / name).read_text(encoding="utf-8") for name in ("penna.h", "penna_point.h")
    )
    parts = [
        "# Reference for C and Fortran",
        NOTICE,
        "This is `penna.h`. [Fortran](fortran.md) has the same names and contracts.",
        prose(main[3 : main.index("*/")]).partition("\n\n")[2],
        *c_items(main),
        "## Inside an operation",
        *c_items(point),
    ]
    return "\n\n".join(parts) + "\n"


# ---- Python


def signature(name: str, function: ast.FunctionDef) -> str:
    parameters = re.sub(r"^self(, )?", "", ast.unparse(function.args)).replace(": ", ":\xa0")
    parameters = (
        re.sub(r"(?<=[\w\]])=", "\xa0=\xa0", parameters).replace(" | ", "\xa0|\xa0").replace("'", '"')
    )
    result = (
        f" -> {ast.unparse(function.returns)}" if function.returns and function.name != "__init__" else ""
    )
    text = (
        f"{name}{result.replace(' ->', ':')}" if function.decorator_list else f"{name}({parameters}){result}"
    )
    return textwrap.fill(text, 100, subsequent_indent="    ", break_long_words=False).replace("\xa0", " ")


def class_items(name: str, classes: dict[str, ast.ClassDef], public: list[str]) -> Iterator[str]:
    node = classes[name]
    members = list(node.body)
    bases = [ast.unparse(base) for base in node.bases]
    while hidden := [base for base in bases if base in classes and base not in public]:
        members += classes[hidden[0]].body
        bases = [ast.unparse(base) for base in classes[hidden[0]].bases]
    functions = [each for each in members if isinstance(each, ast.FunctionDef)]

    yield f"## {name}"
    if node.decorator_list:  # a dataclass
        fields = ", ".join(ast.unparse(each) for each in members if isinstance(each, ast.AnnAssign))
        yield f"```py\n{name}({fields})\n```".replace("'", '"')
    elif name == "Context":  # the others come from methods
        yield f"```py\n{signature(name, functions[0])}\n```"
    yield ast.get_docstring(node) or ""
    if bases:
        yield f"It derives from {' and '.join(f'`{base}`' for base in bases)}."
    for function in functions:
        if (text := ast.get_docstring(function)) and (function.name == "__call__" or function.name[0] != "_"):
            yield f"### `{name}.{function.name}`"
            yield f"```py\n{signature(function.name, function)}\n```\n\n{text}"


def of_python() -> str:
    modules = {
        path.stem: ast.parse(path.read_text(encoding="utf-8"))
        for path in (ROOT / "python/penna").glob("*.py")
    }
    classes = {
        node.name: node
        for module in modules.values()
        for node in module.body
        if isinstance(node, ast.ClassDef)
    }
    [public] = (
        ast.literal_eval(node.value) for node in modules["__init__"].body if isinstance(node, ast.Assign)
    )
    parts = [
        "# Reference for Python",
        NOTICE,
        "This is the package `penna`. [Python](python.md) introduces it.",
        (ast.get_docstring(modules["__init__"]) or "").partition("\n\n")[2],
        *(item for name in public for item in class_items(name, classes, public)),
    ]
    return "\n\n".join(parts) + "\n"
