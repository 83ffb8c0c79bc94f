# A GitLab job that blocks bad cache keys and fills the Code Quality report. docs/ci.md has the recipe.
# The including project sets KEYLINT_REPOSITORY and KEYLINT_REF, and may set KEYLINT_ARGUMENTS.
keylint:
  stage: test
  image: buildpack-deps:bookworm-scm
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
  cache:
    key: keylint-$KEYLINT_REF
    paths: [.keylint-build/]
    when: always
  script:
    - source=$(mktemp --directory)
    - git clone --quiet --depth 1 --branch "${KEYLINT_REF:?}" -- "${KEYLINT_REPOSITORY:?}" "$source"
    - program=.keylint-build/$(git -C "$source" rev-parse HEAD)
    - '"$source/ci/provide" "$program"'
    # A merged-results pipeline also holds the target's newer commits, which are not this change's.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
    - read -ra arguments <<<"${KEYLINT_ARGUMENTS:-}"
    - '"$program" check --report gitlab=gl-code-quality-report.json ${base:+"--diff=$base"} "${arguments[@]}"'
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
