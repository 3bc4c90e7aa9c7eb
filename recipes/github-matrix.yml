# Judges problems/ on three machines, and joins their reports. Replace OWNER with casecheck's owner.
name: Judge
on: [push, pull_request]

jobs:
  shard:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/casecheck@main
        with:
          args: problems --reuse --shard ${{ matrix.shard }}/3 --json shard-${{ matrix.shard }}.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - uses: OWNER/casecheck@main
        with:
          args: merge shard-1.json shard-2.json shard-3.json
