"""Changes a small library in each way, and sees what check.py makes of it.

usage: CC=... NM=... self_test.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from describe import run

HEADER = """
#include <stddef.h>
#define TOY_API
#define TOY_LIMIT 8
typedef int toy_type;
typedef enum { TOY_OK, TOY_BUSY } toy_status;
typedef struct { size_t size; int rows; int columns; char flag; } toy_options;
typedef struct { int low; int high; } toy_range;
TOY_API toy_status toy_run(const toy_options *options, int count);
"""


class Check(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.list = self.folder / "list.txt"
        self.export("toy_run", "toy_stop")
        self.expect(0, "passed", add=True)

    def export(self, *symbols):
        source = self.folder / "toy.c"
        source.write_text("".join(f"void {symbol}(void) {{}}\n" for symbol in symbols))
        run(os.environ["CC"], "-shared", "-fPIC", source, "-o", self.folder / "libtoy.so")

    def expect(self, code, words, change=("", ""), add=False):
        (self.folder / "toy.h").write_text(HEADER.replace(*change))
        command = [sys.executable, "-B", Path(__file__).resolve().with_name("check.py"), self.list]
        command += ["--headers", "toy.h", "--libraries", "libtoy.so"]
        command += ["--cc", os.environ["CC"], "--nm", os.environ["NM"], *(["--add"] if add else [])]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertIn(words, result.stdout + result.stderr)
        self.assertEqual(result.returncode, code)

    def test_a_symbol_may_not_go(self):
        self.export("toy_run")
        self.expect(1, "symbol toy_stop is gone", add=True)

    def test_a_new_symbol_must_be_listed(self):
        self.export("toy_run", "toy_stop", "toy_wait")
        self.expect(1, "symbol toy_wait: in libtoy\nFAILED: these are not listed")

    def test_a_declaration_may_not_change(self):
        for old, new, words in [
            ("int rows; int columns;", "int columns; int rows;", 'rows was "at 8, int", and is "at 12, int"'),
            ("int rows", "float rows", 'rows was "at 8, int", and is "at 8, float"'),
            ("char flag;", "char flag; int more;", "more is new, and lies within the 24 bytes"),
            ("int high;", "int high; int step;", 'toy_range was "8 bytes", and is "12 bytes"'),
            ("TOY_OK,", "TOY_OK, TOY_NEW,", 'TOY_BUSY was "1", and is "2"'),
            ("LIMIT 8", "LIMIT 9", 'TOY_LIMIT was "8", and is "9"'),
            ("int toy_type", "long toy_type", 'toy_type was "int", and is "long"'),
            ("int count", "long count", 'and is "toy_status (const toy_options *, long)"'),
        ]:
            with self.subTest(new):
                self.expect(1, words, (old, new), add=True)

    def test_a_parameter_may_be_renamed(self):
        self.expect(0, "passed", ("int count", "int fields"))

    def test_a_struct_with_a_size_may_grow_at_its_end(self):
        growth = ("char flag;", "char flag; double more;")
        self.expect(1, "member toy_options.more: at 24, double\nFAILED: these are not listed", growth)
        self.expect(0, "passed", growth, add=True)
        self.expect(0, "passed", growth)

    @unittest.skipUnless(shutil.which("git"), "there is no git")
    def test_a_line_may_not_leave_the_list(self):
        git = ["git", "-C", self.folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        run(*git, "init", "--quiet")
        run(*git, "add", self.list)
        run(*git, "commit", "--message=List")
        self.export("toy_run")
        self.list.write_text(self.list.read_text().replace("symbol toy_stop: in libtoy\n", ""))
        run(*git, "commit", "--all", "--message=Shorten")
        self.expect(1, "in the list, since")


if __name__ == "__main__":
    unittest.main()
