# Judges problems/ before each commit that touches it, with the casecheck that is on PATH.
repos:
  - repo: local
    hooks:
      - id: casecheck
        name: casecheck
        entry: casecheck problems --quiet --fail-fast
        language: system
        files: ^problems/
        pass_filenames: false
