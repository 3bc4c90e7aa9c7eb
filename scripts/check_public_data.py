"""usage: check_public_data.py CASECHECK CORPORA. Tries casecheck on real contests' files."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CASECHECK, CORPORA = sys.argv[1], Path(sys.argv[2]).resolve()

# An input, by rules that share nothing with casecheck's own.
INPUT = re.compile(r".*(\.in|\.in\.\d\w*|/input\d+\.txt|/tests/\d+)")
# What the packages declare and do not hold.
REFUSED = {
    "kattis-2025-09/alternativeencryption": "needs its checker",
    "kattis-examples/different": "needs its checker",
    "kattis-examples/guess": "needs its interactor",
    "polygon/guess-array": "needs its checker",
    "polygon/little-h-reboot": "needs its checker",
    "polygon/triple-partition": "needs its checker",
}


def judge(folder: Path, command: str) -> tuple[int, list[dict[str, str]], str]:
    # Some of the packages hold only their samples.
    line = [CASECHECK, ".", "-c", command, "--allow", "no-data", "--json", "-"]
    run = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    return run.returncode, json.loads(run.stdout)["results"], run.stderr


def check_pairs(scratch: Path) -> None:
    copy = shutil.copytree(CORPORA, scratch / "pairs", ignore=shutil.ignore_patterns("problem.yaml", "problem.xml"))
    inputs = {str(path.relative_to(copy)) for path in copy.rglob("*") if path.is_file() and INPUT.fullmatch(str(path))}
    _, results, _ = judge(copy, "true")
    assert {result["case"] for result in results} == {name.removesuffix(".in") for name in inputs}
    assert not [result for result in results if result["verdict"] == "BAD"]
    print(f"all {len(results)} pairs are found")


def check_packages() -> None:
    manifests = sorted([*CORPORA.rglob("problem.yaml"), *CORPORA.rglob("problem.xml")])
    for manifest in manifests:
        code, results, log = judge(manifest.parent, "true")
        reason = REFUSED.get(str(manifest.parent.relative_to(CORPORA)))
        assert (code == 2 and reason in log) if reason else (code == 1 and results), (manifest, log)
    print(f"all {len(manifests)} packages are judged, or refused by name")


def check_vectors(scratch: Path) -> None:
    vectors = sorted((CORPORA / "default-validator-vectors").glob("test_*"))
    for vector in vectors:
        package = scratch / vector.name
        (package / "data/secret").mkdir(parents=True)
        flags = (vector / "args.txt").read_text().split() if (vector / "args.txt").exists() else []
        (package / "problem.yaml").write_text(f"validator_flags: '{' '.join(flags)}'")
        shutil.copy(vector / "judge.ans", package / "data/secret/1.ans")
        shutil.copy(vector / "user.out", package / "user.txt")
        (package / "data/secret/1.in").touch()
        wanted = {"42": "AC", "43": "WA"}[(vector / "expected_exit_code.txt").read_text().strip()]
        assert judge(package, "cat user.txt")[1][0]["verdict"] == wanted, vector
    assert len(vectors) == 24
    print(f"all {len(vectors)} default-validator vectors agree")


with tempfile.TemporaryDirectory() as name:
    check_pairs(Path(name))
    check_packages()
    check_vectors(Path(name))
