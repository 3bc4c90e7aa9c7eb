#!/bin/bash
# Installs casecheck from what `cargo package` holds and from a git URL, and follows the README with each
# in an empty folder.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

readme=$PWD/README.md

install_and_try() (
    root=$(mktemp -d -p "$work")
    # Only what is installed is in question, and optimising would take minutes.
    CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo install --quiet --locked --debug "$@" --root "$root" --target-dir target/package-build
    mkdir "$root/empty"
    cd "$root/empty"
    export PATH=$root/bin:$PATH
    # The README's examples end in a counterexample and in a report of it, so 1 is a right exit code.
    sed -n 's/^\$ //p' "$readme" | while read -r line; do
        sh -c "$line" </dev/null || [ $? = 1 ]
    done
    grep -q '<failure' report.xml
    test -s least/stress-1.out
    casecheck init
    casecheck cases
)

cargo package --quiet --locked --no-verify --allow-dirty
tar -xzf target/package/casecheck-*.crate -C "$work"
install_and_try --path "$work"/casecheck-*
install_and_try --git "file://$PWD"
