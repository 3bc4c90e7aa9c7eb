"""Holds this checkout to the exit codes and verdicts of the last release.

It builds the release from git, and runs both programs on the commands of the release's manual, on its
examples, and on a folder of public test data if one is given.
"""

import argparse
import difflib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

RELEASE = "dcb4ac5"
ROOT = Path(__file__).resolve().parent.parent

EXAMPLE_COMMANDS = [
    "casecheck",
    "casecheck -s examples",
    "casecheck -s examples/wrong_answer --fail-fast --filter 'samples/*'",
    "casecheck examples/run_time_error/* --cold",
    "casecheck validate --strict -s examples/wrong_answer",
]
CORPUS_COMMANDS = [
    "casecheck {}",
    "casecheck {} -c cat",
    "casecheck {} -c true --compare tokens --fail-fast",
    "casecheck validate {}",
    "casecheck validate {} --problem none",
]

# These fields hold outcomes. The others hold wording or measurements, which a release may change.
OUTCOME_FIELDS = """
    schema ok complete summary total passed failed results problem solution case verdict expected solutions cases
    filtered expectation name permitted required requirement baseline newly_failing fixed vanished blessed
    findings rule level path line column diagnoses mistake
""".split()
MEASURED_FIELDS = ["cpu_ms", "wall_ms", "memory_kib", "fingerprint"]

# This stands in for casecheck, and asks for a JSON report wherever the command can write one.
WRAPPER = """#!/bin/sh
case " $* " in
    *" --json "* | " init "* | " solve "* | " stress "* | " import "*) exec {program} "$@" ;;
    *) exec {program} "$@" --json last-report.json ;;
esac
"""


def build_release() -> Path:
    """Gives the folder of the release's source, with the program built inside it."""
    folder = ROOT / "target" / f"release-{RELEASE}"
    if not (folder / "Cargo.toml").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, stdout=subprocess.PIPE, check=True)
        subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    subprocess.run(["cargo", "build", "--quiet", "--locked", "--target-dir", "target"], cwd=folder, check=True)
    return folder


def manual_commands(page: Path) -> list[str]:
    blocks = re.findall(r"```console\n(.*?)```", page.read_text(), re.DOTALL)
    return [line[2:] for block in blocks for line in block.splitlines() if line.startswith("$ ")]


def corpus_commands(corpora: Path) -> list[str]:
    sets = [folder for folder in corpora.iterdir() if folder.is_dir()]
    packages = [manifest.parent for manifest in corpora.glob("*/*/problem.*")]
    folders = sorted(sets + packages)
    return [command.format(shlex.quote(str(folder))) for folder in folders for command in CORPUS_COMMANDS]


def compared_part(value: Any, with_wording: bool) -> Any:  # noqa: ANN401
    if isinstance(value, list):
        return [compared_part(item, with_wording) for item in value]
    if not isinstance(value, dict):
        return value
    kept = [key for key in value if key in OUTCOME_FIELDS or (with_wording and key not in MEASURED_FIELDS)]
    return {key: compared_part(value[key], with_wording) for key in kept}


def play(program: Path, release: Path, commands: list[str], with_wording: bool) -> list[str]:
    """Runs the commands in turn in a fresh folder, and describes what came of each."""
    outcomes = []
    with tempfile.TemporaryDirectory() as name:
        work, wrapper = Path(name, "work"), Path(name, "casecheck")
        for folder in ["cases", "examples"]:
            shutil.copytree(release / folder, work / folder)
        # Which cases time out depends on the machine's load, so two runs of one program could differ.
        shutil.rmtree(work / "examples/time_limit_exceeded")
        wrapper.write_text(WRAPPER.format(program=shlex.quote(str(program))))
        wrapper.chmod(0o755)
        variables = {**os.environ, "PATH": f"{name}{os.pathsep}{os.environ['PATH']}"}
        for command in commands:
            run = subprocess.run(command, shell=True, cwd=work, env=variables, capture_output=True)
            reports = {path.name: json.loads(path.read_text()) for path in sorted(work.glob("*.json"))}
            outcome = {name: compared_part(report, with_wording) for name, report in reports.items()}
            outcomes.append(json.dumps({"exit code": run.returncode, **outcome}, indent=1, sort_keys=True))
            (work / "last-report.json").unlink(missing_ok=True)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("casecheck", type=Path, help="the program that this checkout builds")
    parser.add_argument("corpora", type=Path, nargs="?", help="a folder of public test data")
    parser.add_argument("--wording", action="store_true", help="compare messages, notes and diffs too")
    arguments = parser.parse_args()

    release = build_release()
    pages = [release / "README.md", *sorted(release.glob("docs/*.md"))]
    series = [manual_commands(page) for page in pages] + [EXAMPLE_COMMANDS]
    if arguments.corpora:
        series.append(corpus_commands(arguments.corpora.resolve()))

    differing = 0
    for commands in series:
        before = play(release / "target/debug/casecheck", release, commands, arguments.wording)
        after = play(arguments.casecheck.resolve(), release, commands, arguments.wording)
        for command, old, new in zip(commands, before, after, strict=True):
            if old != new:
                differing += 1
                lines = difflib.unified_diff(old.splitlines(), new.splitlines(), RELEASE, "now", lineterm="")
                print(f"$ {command}", *list(lines)[:30], sep="\n")
    print(f"{differing} of {sum(map(len, series))} commands differ from {RELEASE}")
    return 1 if differing else 0


sys.exit(main())
