"""Describes an interface as facts: what its headers declare, as the compiler lays that out, and what its
libraries export. A fact is a name, such as "member penna_choice.ranks", and a text."""

import re
import subprocess
import tempfile
from pathlib import Path

# The macros that a release may change.
UNPROMISED = re.compile(r"\w+_(H|API|MAJOR|MINOR|PATCH)|PENNA_(TEXT|REAL|VALUE)_OF\w*")

# Those of which only the parameters are promised. This one fills a struct, so its body grows with that.
OPAQUE = ("PENNA_POINTWISE",)


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def without_name(declaration):
    """Splits "const int64_t dims[3]" into "dims" and "const int64_t [3]"."""
    function = re.fullmatch(r"([\w *]*[ *])(\w+)\((.*)\)", declaration)
    if function:
        return function[2], f"{function[1]}({parameter_types(function[3])})"
    callback = re.fullmatch(r"(.*)\(\*(\w+)\)\((.*)\)", declaration)
    if callback:
        return callback[2], f"{callback[1]}(*)({parameter_types(callback[3])})"
    plain = re.fullmatch(r"([\w *]*[ *])(\w+)((?:\[\w*\])*)", declaration)
    if not plain:
        raise SystemExit(f"FAILED: {Path(__file__).name} does not understand: {declaration}")
    return plain[2], (plain[1] + plain[3]).strip()


def parameter_types(parameters):
    if parameters == "void":
        return parameters
    return ", ".join(without_name(each.strip())[1] for each in parameters.split(","))


def constant(name):
    return f"constant {name}", "%lld", f"(long long)({name})"


def read_macros(text):
    for name, parameters, body in re.findall(r"^# *define +(\w+)(\(.*?\))?(.*)", text, re.MULTILINE):
        if UNPROMISED.fullmatch(name):
            continue
        if parameters:
            yield f"macro {name}", parameters if name in OPAQUE else f"{parameters} {body.strip()}"
        else:
            yield constant(name)


def members(body):
    """Yields the name and the type of each. "double re, im" declares two."""
    for declaration in map(str.strip, body.split(";")[:-1]):
        if several := re.fullmatch(r"(\w+) (\w+(?:, \w+)+)", declaration):
            yield from ((name, several[1]) for name in several[2].split(", "))
        else:
            yield without_name(declaration)


def read_struct(name, body):
    yield f"struct {name}", "%zu bytes", f"sizeof({name})"
    for member, kind in members(body):
        yield f"member {name}.{member}", f"at %zu, {kind}", f"offsetof({name}, {member})"


def read_declaration(text):
    if found := re.fullmatch(r"typedef struct \{(.*)\} (\w+)", text):
        yield from read_struct(found[2], found[1])
    elif found := re.fullmatch(r"(?:typedef )?enum \{(.*)\} ?(\w*)", text):
        if found[2]:
            yield f"enum {found[2]}", "%zu bytes", f"sizeof({found[2]})"
        yield from map(constant, re.findall(r"(?:^|,) *(\w+)", found[1]))
    elif found := re.fullmatch(r"\w+_API (.*?)(\w+)\( ?(.*)\)", text):
        yield f"function {found[2]}", f"{found[1]}({parameter_types(found[3])})"
    else:
        name, kind = without_name(text)
        yield f"type {name}", kind.removeprefix("typedef ")


def read_header(header):
    """Yields each fact as its name, a format for printf, and the arguments of that."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*|\\\n", " ", header.read_text(), flags=re.DOTALL)
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
    yield from read_macros(text)
    code = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
    for declaration in re.findall(r"((?:\{.*?\}|[^;{])+);", code):
        yield from read_declaration(declaration.strip())


def declared(headers, compiler):
    lines = [f'#include "{header.resolve()}"' for header in headers]
    lines += ["#include <stddef.h>", "#include <stdio.h>", "int main(void) {"]
    for header in headers:
        for name, form, *arguments in read_header(header):
            lines.append("printf(" + ", ".join([f'"{name}: {form}\\n"', *arguments]) + ");")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "facts.c")
        source.write_text("\n".join([*lines, "}\n"]))
        run(*compiler, f"-I{headers[0].parent}", source, "-o", source.with_suffix(""))
        return parse(run(source.with_suffix("")))


def exported(library, nm):
    symbols = sorted(line.split()[-1] for line in run(nm, "-D", "--defined-only", library).splitlines())
    return {f"symbol {symbol}": "in " + library.name.split(".")[0] for symbol in symbols}


def parse(text):
    return dict(line.split(": ", 1) for line in text.splitlines() if line and not line.startswith("#"))
