"""Reads penna.h and penna_point.h, for the scripts that write files from them."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CALLBACKS = ("callback", "penna_point_function")
COMPLEX = ("penna_complex", "penna_complex_float")  # other languages have their own


@dataclass
class Variable:
    """A member or a parameter."""

    name: str
    base: str
    pointers: int
    const: bool
    extent: str | None  # "" for []


def variable(text: str) -> Variable:
    if callback := re.match(r"\w+ \(\*(\w+)\)", text):
        return Variable(callback[1], "callback", 0, False, None)
    found = re.fullmatch(r"(?:const )?(\w+) ([*a-z ]*?)(\w+)(?:\[(\w*)\])?", text)
    if not found:
        sys.exit(f"{Path(__file__).name} does not understand: {text}")
    const = text.startswith("const") or "const" in found[2]
    return Variable(found[3], found[1], found[2].count("*"), const, found[4])


class Header:
    def __init__(self) -> None:
        paths = (ROOT / "include/penna_point.h", ROOT / "include/penna.h")
        text = re.sub(r"/\*.*?\*/|\\\n", " ", "".join(path.read_text() for path in paths), flags=re.DOTALL)
        code = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
        self.constants = re.findall(r"#define (PENNA_\w+) (\d+)", text) + re.findall(
            r"(PENNA_\w+) = (-?\d+)", code
        )
        self.structs = {
            name: [variable(member.strip()) for member in body.split(";")[:-1]]
            for body, name in re.findall(r"typedef struct \{(.*?)\} (\w+);", code)
            if name not in COMPLEX
        }
        self.functions = {
            name: (
                result.strip(),
                [variable(each.strip()) for each in parameters.split(",") if each != "void"],
            )
            for result, name, parameters in re.findall(r"PENNA_API (.*?)(\w+)\((.*?)\);", code)
        }


def update(path: Path, text: str) -> None:
    """Writes a generated file or, with --check, ends the script if that would change it."""
    if "--check" not in sys.argv:
        path.write_text(text, encoding="utf-8")
    elif not path.exists() or path.read_text(encoding="utf-8") != text:
        sys.exit(f"{path.relative_to(ROOT)} is out of date: run scripts/{Path(sys.argv[0]).name}")
