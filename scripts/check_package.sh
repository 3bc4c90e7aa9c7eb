#!/bin/bash
# Installs casecheck from what `cargo package` holds, and tries it in an empty folder.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cargo package --quiet --locked --no-verify --allow-dirty
tar -xzf target/package/casecheck-*.crate -C "$work"
# Only what the package holds is in question, and optimising would take minutes.
CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo install --quiet --locked --debug --path "$work"/casecheck-* --root "$work" --target-dir target/package-build
mkdir "$work/empty"
cd "$work/empty"
"$work/bin/casecheck" init
"$work/bin/casecheck"
