"""Each b-file in records/ has no gap, and begins with what its model counts."""
from pathlib import Path

from running import CommandTest, main

RECORDS = Path(__file__).resolve().parents[2] / "records"


class Records(CommandTest):
    def test_first_terms(self):
        models = sorted(RECORDS.glob("A*.ways"))
        self.assertEqual(len(models), 9)
        for model in models:
            lines = (RECORDS / f"b{model.stem[1:]}.txt").read_text().splitlines()
            indices = [int(line.split()[0]) for line in lines]
            self.assertEqual(indices, list(range(indices[0], indices[-1] + 1)))
            counted = self.ways("count", str(model), f"n={indices[0]}..{indices[6]}")
            self.assertEqual(counted.splitlines(), lines[:7], model.name)


main()
