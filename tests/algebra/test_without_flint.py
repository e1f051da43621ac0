"""The command gives the same answers when FLINT will not load. An empty library is put in its way."""
import os
import re
import subprocess
import sys

from running import PROGRAM, CommandTest, main

SONAME = re.search(rb"(libflint\.so[.0-9]*|libflint[.0-9]*\.dylib), or raise", PROGRAM.read_bytes())
RUNS = 'sequence n of 0..1; forbid "1{800}"'


class WithoutFlint(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        assert SONAME
        subprocess.run(["cc", "-shared", "-x", "c", os.devnull, "-o", self.folder / SONAME[1].decode()], check=True)
        self.hidden = os.environ | {name: str(self.folder) for name in ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")}

    def test_far_terms_and_recurrences_are_the_same(self) -> None:
        for words in (["count", "-e", f"{RUNS}; mod 1e9+7", "n=1e18"],
                      ["count", "-e", f"{RUNS}; mod 1000003 * 1000033", "n=1e18"],
                      ["formula", "-e", "board 6 by n; tile 1 by 2", "--format", "json"],
                      ["formula", "-e", RUNS, "--format", "json"]):
            self.assertEqual(self.ways(*words, env=self.hidden), self.ways(*words))

    def test_a_formula_says_that_it_lacks_its_closed_form(self) -> None:
        words = ["formula", "-e", 'sequence n of 0..1; forbid "10"']
        whole = self.ways(*words)
        bare = self.ways(*words, env=self.hidden, says="FLINT library would not load")
        self.assertIn("n + 1", whole)
        self.assertNotIn("n + 1", bare)
        self.assertEqual(bare.splitlines()[:3], whole.splitlines()[:3])


if __name__ == "__main__":
    if not SONAME:
        print("FLINT is linked in")
        sys.exit(77)
    main()
