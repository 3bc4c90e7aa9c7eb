#!/bin/bash
# Installs casecheck from what `cargo package` holds and from a git URL, and follows the README and the
# guides with each.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

install_and_try() (
    root=$(mktemp -d -p "$work")
    # Only what is installed is in question, and optimising would take minutes.
    CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo install --quiet --locked --debug "$@" --root "$root" --target-dir target/package-build
    CASECHECK_INSTALLED=$root/bin/casecheck cargo test --quiet --locked --test it -- --ignored the_readme_and_each_guide
    mkdir "$root/empty"
    cd "$root/empty"
    export PATH=$root/bin:$PATH
    casecheck init
    casecheck cases
)

rm -f target/package/casecheck-*.crate
cargo package --quiet --locked --no-verify --allow-dirty
tar -xzf target/package/casecheck-*.crate -C "$work"
install_and_try --path "$work"/casecheck-*
install_and_try --git "file://$PWD"
