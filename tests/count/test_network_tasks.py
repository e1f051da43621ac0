"""Well-known tasks on trees and maps. Each answer was found by a separate program for that one task."""
from running import CommandTest, main

TASKS = {
    "smallest dominating set": (
        'input n, t[n - 1, 2]; graph n of 0..1; edges t; require x[v] + sum(around(v)) >= 1; minimize sum(x)',
        "8 2 4 3 8 6 8 1 5 6 7 4 7 1 8", 3),
    "heaviest matching": (
        'input n, t[n - 1, 3]; graph n; edges t; choose matching; maximize total(t[e, 3] * x[e])',
        "8 1 7 945216 4 7 827037 4 6 453790 3 2 984770 2 4 511555 5 2 23407 4 8 279268", 2383776),
    "connected subtrees": (
        'input n, t[n - 1, 2]; graph n of 0..1; edges t; require components(1) == 1; mod 1e9+7',
        "8 2 4 3 8 6 8 1 5 6 7 4 7 1 8", 44),
    "diameter": (
        'input n, t[n - 1, 3]; graph n; edges t; choose path; maximize total(t[e, 3] * x[e])',
        "8 3 5 6246 1 7 5201 7 6 9953 4 7 3440 4 8 4364 4 2 465 5 4 417", 20056),
    "heaviest subtree of a size": (
        'input n, k, w[n], t[n - 1, 2]; graph n of 0..1; edges t; require components(1) == 1; require sum(x) '
        '== k; maximize total(w[v] * x[v])',
        "8 4 135 848 764 256 496 450 652 789 4 5 8 6 5 6 2 1 7 8 3 8 1 7", 2655),
    "pairs at a distance": (
        'input n, k, t[n - 1, 2]; graph n; edges t; choose path; require sum(x) == k',
        "8 2 2 4 3 8 6 8 1 5 6 7 4 7 1 8", 7),
    "fewest walls to break": (
        'input n, m, a[n, m] of "01"; paths n by m; move wazir; minimize total(a[i, j])',
        "6 7\n0110111\n1101101\n0111011\n1100111\n0111101\n1011010", 6),
    "fewest moves of a rook": (
        'input n, m, a[n, m] of "01"; paths n by m; slide right, left, up, down; blocked on "1"; minimize '
        'steps(); otherwise -1',
        "6 7\n0001000\n0100010\n1001000\n0010101\n0100000\n0001010", 8),
}


class Tasks(CommandTest):
    def test_each_has_its_answer(self):
        for name, (model, given, answer) in TASKS.items():
            with self.subTest(name):
                output, messages = self.start("solve", "-e", model).communicate(given)
                self.assertEqual((output, messages), (f"{answer}\n", ""))


main()
