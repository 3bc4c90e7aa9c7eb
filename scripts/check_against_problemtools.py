"""usage: check_against_problemtools.py CASECHECK. Compares verdicts with Kattis's own default validator.

The outputs are seeded. docs/packages.md lists the deliberate differences, which they avoid.
"""

import json
import random
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

VALIDATOR = Path(sysconfig.get_path("platlib")) / "problemtools/support/default_validator"
OUTPUTS_FOR_EACH = 600
FLAGS = [
    "",
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance 1.3e-4",
    "float_absolute_tolerance 0.013",
    "float_relative_tolerance 1.3e-3",
    "float_absolute_tolerance 1.3e-6 float_relative_tolerance 1.3e-2",
    "case_sensitive space_change_sensitive float_tolerance 1.3e-2",
]
WORDS = "yes YES Yes no é É inf -inf nan NaN infinity 1e999 - + . e5 1.2.3 1,5 0 -0 +0 00 .5 5. \ufeff1".split()
SPACES = [" ", " ", " ", "\n", "\n", "  ", "\t", "\r\n", "\n\n", " \n", "\v", "\f"]

chance = random.Random(3190)


def spelled(number: float) -> str:
    return chance.choice(["{:.0f}", "{:.3f}", "{:.9f}", "{:e}", "{:+.5E}", "{}"]).format(number)


def token() -> tuple[str, str]:
    """A token of an answer, and what an output has in its place."""
    if chance.random() < 0.35:
        word = chance.choice(WORDS)
        return word, chance.choice([word, word, word, word, word.upper(), chance.choice(WORDS)])
    answer = spelled(chance.uniform(-1, 1) * 10 ** chance.randint(-4, 7))
    error = chance.uniform(-1, 1) * 10 ** chance.randint(-8, -1)
    near = [spelled(float(answer) + error), spelled(float(answer) * (1 + error))]
    return answer, chance.choice([answer, answer, answer, *near])


def pair() -> tuple[str, str]:
    answer = output = ""
    for _ in range(chance.randint(0, 4)):
        (wanted, given), space = token(), chance.choice(SPACES)
        answer += wanted + space
        output += given + (space if chance.random() < 0.9 else chance.choice([*SPACES, ""]))
    return answer, chance.choice([output] * 20 + [" " + output, output + "1", output[:-2]])


def main(casecheck: str, package: Path) -> None:
    (package / "problem.yaml").touch()
    theirs = {}
    for group, flags in enumerate(FLAGS):
        folder = package / f"data/secret/{group}"
        folder.mkdir(parents=True)
        (folder / "testdata.yaml").write_text(f"output_validator_flags: '{flags}'")
        for number in range(OUTPUTS_FOR_EACH):
            answer, output = (text.encode() for text in pair())
            files = [folder / f"{number}.in", folder / f"{number}.ans"]
            files[0].write_bytes(output)
            files[1].write_bytes(answer)
            code = subprocess.run([VALIDATOR, *files, package, *flags.split()], input=output).returncode
            theirs[f"data/secret/{group}/{number}"] = ({42: "AC", 43: "WA"}[code], flags, answer, output)
    run = subprocess.run([casecheck, "-c", "cat", "--raw-input", "--json", "-"], cwd=package, capture_output=True)
    ours = {result["case"]: result["verdict"] for result in json.loads(run.stdout)["results"]}
    differences = [facts for case, facts in theirs.items() if ours[case] != facts[0]]
    assert not differences, differences[:10]
    accepted = list(ours.values()).count("AC")
    assert len(ours) / 4 < accepted < len(ours) * 3 / 4
    print(f"all {len(ours)} verdicts agree with problemtools, {accepted} of them AC")


with tempfile.TemporaryDirectory() as name:
    main(sys.argv[1], Path(name))
