# Save as .gitlab-ci.yml, and set TRIBUNAL_GIT to the address that you clone Tribunal from.
stages: [install, verify, report]

default:
  image: rust:1 # has C, C++, Rust and Python; add the other languages that you use

variables:
  TRIBUNAL_CACHE: $CI_PROJECT_DIR/.tribunal-cache

install:
  stage: install
  script:
    - cargo install --locked --git "$TRIBUNAL_GIT" --root .tribunal tribunal
  cache:
    key: tribunal-binary
    paths: [.tribunal]
  artifacts:
    paths: [.tribunal/bin]
    expire_in: 1 day

verify:
  stage: verify
  parallel: 4
  script:
    - .tribunal/bin/tribunal verify --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --json "shard-$CI_NODE_INDEX.json"
  cache:
    key: tribunal-results-$CI_NODE_INDEX
    paths: [.tribunal-cache]
    when: always
  artifacts:
    when: always
    paths: [shard-*.json]

report:
  stage: report
  when: always
  script:
    - .tribunal/bin/tribunal report shard-*.json --junit report.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: report.xml
