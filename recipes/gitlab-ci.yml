# Judges problems/ on three machines, and joins their reports. Set CASECHECK_GIT to casecheck's repository.
default:
  image: rust:1.95
  before_script:
    - cargo install --locked --git "$CASECHECK_GIT" casecheck

shard:
  parallel: 3
  variables:
    CASECHECK_CACHE_DIR: $CI_PROJECT_DIR/.casecheck-cache
  cache:
    key: casecheck-$CI_NODE_INDEX
    paths: [.casecheck-cache]
    when: always
  script:
    - casecheck problems --reuse --shard auto --json "shard-$CI_NODE_INDEX.json"
  artifacts:
    when: always
    paths: [shard-*.json]

merge:
  needs: [shard]
  when: always
  script:
    - casecheck merge shard-*.json --junit report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml
