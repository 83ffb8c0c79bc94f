- &hook
  id: keylint
  name: keylint
  description: Refuses bad Redis and memcached cache keys. Builds keylint on first use.
  entry: keylint check --force-exclude
  language: python
  types_or: [c, c++, python, php, go, javascript, jsx, ts, tsx]
  # One process reads the whole project as context, so several would only repeat the work.
  require_serial: true

- <<: *hook
  id: keylint-system
  description: Refuses bad Redis and memcached cache keys, with the keylint that is on PATH.
  language: system
