#!/bin/bash
# Installs casecheck from a git URL and from what `cargo package` holds. The package has fewer files, so
# the README and the guides are followed with that.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

install_and_try() (
    root=$work/$1
    # Only what is installed is in question, and optimising would take minutes.
    CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo install --quiet --locked --debug "${@:2}" --root "$root" --target-dir target/package-build
    mkdir "$root/empty"
    cd "$root/empty"
    export PATH=$root/bin:$PATH
    casecheck init
    casecheck cases
)

rm -f target/package/casecheck-*.crate
cargo package --quiet --locked --no-verify --allow-dirty
tar -xzf target/package/casecheck-*.crate -C "$work"
install_and_try git --git "file://$PWD"
install_and_try package --path "$work"/casecheck-*
CASECHECK_INSTALLED=$work/package/bin/casecheck cargo test --quiet --locked --test it -- --ignored the_readme_and_each_guide
