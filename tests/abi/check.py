"""Holds headers and shared libraries to a list of their facts, and that list to its own past in git."""

import argparse
import re
import shlex
import subprocess
import sys
from pathlib import Path

from describe import declared, exported, parse, run

HEADING = (
    "# What programs may rely on while the sonames stay the same. check.py adds to this; nothing leaves it.\n"
)


def number(text):
    return int(re.search(r"\d+", text)[0])


def may_grow(struct, promised):
    return promised.get(f"member {struct}.size") == "at 0, size_t"


def breaches(promised, facts):
    """Yields each way in which the facts break a program that was built on the promised ones."""
    for name, text in promised.items():
        kind, subject = name.split()
        if name not in facts:
            yield f"{name} is gone"
        elif kind == "struct" and may_grow(subject, promised) and number(facts[name]) > number(text):
            continue
        elif facts[name] != text:
            yield f'{name} was "{text}", and is "{facts[name]}"'
    for name in sorted(facts.keys() - promised.keys()):
        struct = re.fullmatch(r"member (\w+)\.\w+", name)
        size = struct and promised.get(f"struct {struct[1]}")
        if size and number(facts[name]) < number(size):
            yield f"{name} is new, and lies within the {size} that its struct had"


def earlier_lists(path):
    git = ["git", "-C", path.parent]
    try:
        commits = run(*git, "log", "--full-history", "--diff-filter=AM", "--format=%h", "--", path.name)
    except (OSError, subprocess.CalledProcessError):
        print("There is no git history to hold the list to.")
        return {}
    return {commit: parse(run(*git, "show", f"{commit}:./{path.name}")) for commit in commits.split()}


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("--headers", type=Path, nargs="+", required=True)
    parser.add_argument("--libraries", type=Path, nargs="+", required=True)
    parser.add_argument("--cc", type=shlex.split, required=True, help="the compiler, with its options")
    parser.add_argument("--nm", required=True)
    parser.add_argument("--add", action="store_true", help="add what is new to the list")
    return parser.parse_args()


def main():
    arguments = read_arguments()
    listed = parse(arguments.list.read_text()) if arguments.list.exists() else {}
    facts = declared(arguments.headers, arguments.cc)
    for library in arguments.libraries:
        facts |= exported(library, arguments.nm)

    failures = list(breaches(listed, facts))
    for commit, promised in earlier_lists(arguments.list).items():
        failures += [f"in the list, since {commit}: {breach}" for breach in breaches(promised, listed)]
    if failures:
        sys.exit("\n".join(f"FAILED: {failure}" for failure in failures))

    new = [f"{name}: {text}" for name, text in facts.items() if listed.get(name) != text]
    if new and not arguments.add:
        sys.exit(
            "\n".join([*new, "FAILED: these are not listed. To promise them, build the target abi-add."])
        )
    if new:
        arguments.list.write_text(HEADING + "".join(f"{name}: {text}\n" for name, text in facts.items()))
    print(f"passed: {len(facts)} facts")


if __name__ == "__main__":
    main()
