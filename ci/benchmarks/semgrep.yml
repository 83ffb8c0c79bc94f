# The three core checks, as near as patterns come to them. They are here to be timed, not to be used.
rules:
  - id: c-missing-tenant
    message: The key names no tenant
    severity: WARNING
    languages: [c]
    patterns:
      - &c
        pattern-either:
          - pattern: redisCommand($CLIENT, $KEY, ...)
          - pattern: memcached_get($CLIENT, $KEY, ...)
      - &client
        metavariable-regex: {metavariable: $CLIENT, regex: '(?i).*(cache|redis|memc|client|rc|rdb)'}
      - &tenant
        metavariable-regex: {metavariable: $KEY, regex: '(?is)(?!.*(tenant|org|account|workspace))'}
  - id: c-missing-version
    message: The key has no version
    severity: WARNING
    languages: [c]
    patterns:
      - *c
      - *client
      - &version
        metavariable-regex: {metavariable: $KEY, regex: '(?is)(?!.*(v[0-9]|version))'}
  - id: c-missing-param
    message: A parameter is not in the key
    severity: WARNING
    languages: [c]
    patterns:
      - *c
      - *client
      - pattern-inside: '$TYPE $FUNCTION(..., $PARAMETER_TYPE $PARAMETER, ...) { ... }'
      - &unused
        metavariable-comparison: {comparison: 'str($PARAMETER) not in str($KEY)'}
  - id: python-missing-tenant
    message: The key names no tenant
    severity: WARNING
    languages: [python]
    patterns:
      - &python
        pattern-either:
          - pattern: $CLIENT.get($KEY, ...)
          - pattern: $CLIENT.set($KEY, ...)
      - *client
      - *tenant
  - id: python-missing-version
    message: The key has no version
    severity: WARNING
    languages: [python]
    patterns:
      - *python
      - *client
      - *version
  - id: python-missing-param
    message: A parameter is not in the key
    severity: WARNING
    languages: [python]
    patterns:
      - *python
      - *client
      - pattern-inside: 'def $FUNCTION(..., $PARAMETER, ...): ...'
      - *unused
  - id: php-missing-tenant
    message: The key names no tenant
    severity: WARNING
    languages: [php]
    patterns:
      - &php
        pattern-either:
          - pattern: $CLIENT->get($KEY, ...)
          - pattern: $CLIENT->set($KEY, ...)
      - *client
      - *tenant
  - id: php-missing-version
    message: The key has no version
    severity: WARNING
    languages: [php]
    patterns:
      - *php
      - *client
      - *version
  - id: php-missing-param
    message: A parameter is not in the key
    severity: WARNING
    languages: [php]
    patterns:
      - *php
      - *client
      - pattern-inside: 'function $FUNCTION(..., $PARAMETER, ...) { ... }'
      - *unused
  - id: go-missing-tenant
    message: The key names no tenant
    severity: WARNING
    languages: [go]
    patterns:
      - &go
        pattern-either:
          - pattern: $CLIENT.Get($CONTEXT, $KEY)
          - pattern: $CLIENT.Set($CONTEXT, $KEY, ...)
      - *client
      - *tenant
  - id: go-missing-version
    message: The key has no version
    severity: WARNING
    languages: [go]
    patterns:
      - *go
      - *client
      - *version
  - id: go-missing-param
    message: A parameter is not in the key
    severity: WARNING
    languages: [go]
    patterns:
      - *go
      - *client
      - pattern-inside: 'func $FUNCTION(..., $PARAMETER $TYPE, ...) { ... }'
      - *unused
  - id: js-missing-tenant
    message: The key names no tenant
    severity: WARNING
    languages: [javascript, typescript]
    patterns:
      - &js
        pattern-either:
          - pattern: $CLIENT.get($KEY, ...)
          - pattern: $CLIENT.set($KEY, ...)
      - *client
      - *tenant
  - id: js-missing-version
    message: The key has no version
    severity: WARNING
    languages: [javascript, typescript]
    patterns:
      - *js
      - *client
      - *version
  - id: js-missing-param
    message: A parameter is not in the key
    severity: WARNING
    languages: [javascript, typescript]
    patterns:
      - *js
      - *client
      - pattern-inside: 'function $FUNCTION(..., $PARAMETER, ...) { ... }'
      - *unused
