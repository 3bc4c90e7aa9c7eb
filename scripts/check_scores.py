"""usage: check_scores.py CASECHECK. Compares scores with those of problemtools, on small seeded packages."""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGES = 6
SOLUTIONS = 4
GROUPS = ["sample", "secret/a", "secret/b", "secret/c/x", "secret/c/y"]
CASES_IN_A_GROUP = 2
CASES = len(GROUPS) * CASES_IN_A_GROUP
VALIDATOR = """#!/usr/bin/env python3
import sys
said, wanted = sys.stdin.read(), open(sys.argv[2]).read()
if said != wanted:
    sys.exit(43)
open(sys.argv[3] + "/score.txt", "w").write(str((int(said) % 4 + 1) * 1000))
sys.exit(42)
"""
SOLUTION = """#include <stdio.h>
int main() {
    int n;
    scanf("%%d", &n);
    printf("%%d\\n", "%s"[n] == 'W' ? -1 : n);
    return "%s"[n] == 'R';
}
"""

chance = random.Random(3190)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def group_settings(is_root: bool) -> str:
    flags = [
        chance.choice(["sum", "sum", "avg", "min", "max"]),
        chance.choice(["worst_error", "first_error", "always_accept"]),
        "accept_if_any_accepted" if is_root else chance.choice(["", "accept_if_any_accepted"]),
        chance.choice(["", "ignore_sample"]) if is_root else "",
    ]
    return (
        f"grader_flags: {' '.join(flags)}\n"
        f"on_reject: {'continue' if is_root else chance.choice(['break', 'continue'])}\n"
        f"accept_score: {chance.randint(1000, 20000)}\n"
        f"reject_score: {chance.choice([0, 0, 500])}\n"
    )


def make_package(root: Path, has_custom_scores: bool) -> None:
    validation = "custom score" if has_custom_scores else "default"
    write(root / "problem.yaml", f"name: Echo\ntype: scoring\nvalidation: {validation}\n")
    write(root / "problem_statement/problem.en.tex", "\\problemname{Echo}\n")
    if has_custom_scores:
        write(root / "output_validators/score.py", VALIDATOR)
    for folder in ["", "secret", "secret/c", *GROUPS]:
        write(root / "data" / folder / "testdata.yaml", group_settings(is_root=not folder))
    for number in range(CASES):
        for extension in ["in", "ans"]:
            write(root / "data" / GROUPS[number // CASES_IN_A_GROUP] / f"{number}.{extension}", f"{number}\n")
    for number in range(SOLUTIONS):
        plan = "".join(chance.choices("AWR", [8, number, number / 2], k=CASES))
        folder = "partially_accepted" if number else "accepted"
        write(root / "submissions" / folder / f"s{number}.c", SOLUTION % (plan, plan))


def their_scores(root: Path) -> dict[str, float]:
    """problemtools shows the score of a solution only where it accepts the whole, and rounds it to a whole number."""
    run = subprocess.run(["verifyproblem", root, "-p", "submissions", "-t", "5"], capture_output=True, text=True)
    found = re.findall(r"(s\d\.c)\b.*?\bAC \(([\d.]+)\)", run.stdout + run.stderr)
    assert found, run.stdout + run.stderr
    return {name: float(score) for name, score in found}


def our_scores(casecheck: str, root: Path, *flags: str) -> dict[str, float]:
    run = subprocess.run([casecheck, root, "-t", "5", "--json", "-", *flags], capture_output=True)
    return {Path(entry["solution"]).name: entry["score"] for entry in json.loads(run.stdout)["solutions"]}


def main(casecheck: str, folder: Path) -> None:
    compared = 0
    for number in range(PACKAGES):
        root = folder / f"echo{number}"
        make_package(root, has_custom_scores=number % 3 == 2)
        theirs, ours = their_scores(root), our_scores(casecheck, root)
        assert ours == our_scores(casecheck, root, "--lazy"), number
        assert all(abs(ours[name] - score) <= 0.5 for name, score in theirs.items()), (number, theirs, ours)
        compared += len(theirs)
    assert compared > PACKAGES * SOLUTIONS * 3 / 4, compared
    print(f"all {compared} scores agree with problemtools")


with tempfile.TemporaryDirectory() as name:
    main(sys.argv[1], Path(name))
