"""usage: check_reports.py CASECHECK. Holds real reports to the JSON Schema and to the Jenkins schema."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parent.parent
JENKINS = ROOT.parent / "shared/corpora/junit/jenkins-xunit/junit-10.xsd"

RUNS = [
    ["-c", "cat", "-c", r"printf '\0\377\33]]>&<\357\277\276'", "-c", "exit 3", "-s", "solutions"],
    ["-c", "echo 2", "--baseline", "0.json", "--shard", "1/2"],
    ["-c", "false", "--fail-fast"],
    ["-c", "cat", "--bless"],
    ["-s", "missing.cpp"],
]


def main(casecheck: str) -> None:
    schema = json.loads((ROOT / "docs/report.schema.json").read_text())
    jsonschema.validate(json.loads((ROOT / "tests/data/report-v1.json").read_text()), schema)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {"1.in": "1", "1.out": "1", '<"\x01\udcff&.in': "2", '<"\x01\udcff&.out': "2", "unanswered.in": "3"}
        files |= {"solutions/wrong_answer/right.py": "print(input())", "solutions/broken.py": "("}
        files |= {"<orphan>.out": "4", ".hidden/1.in": "5", ".hidden/1.out": "5"}
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(content)
        for number, arguments in enumerate(RUNS):
            reports = ["--json", f"{number}.json", "--junit", f"{number}.xml"]
            subprocess.run([casecheck, *arguments, *reports], cwd=folder, capture_output=True)
            jsonschema.validate(json.loads((folder / f"{number}.json").read_text()), schema)
            against = ["--schema", str(JENKINS)] if JENKINS.exists() else []
            subprocess.run(["xmllint", "--noout", *against, f"{number}.xml"], cwd=folder, check=True)
    print(f"{len(RUNS)} reports are valid")


main(sys.argv[1])
