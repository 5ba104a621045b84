# Settings for this workspace. Every key is optional, and is shown at its default.
format: 1

problems: problems          # folders, from this file
submissions: submissions
locale: en                  # or ko
# jobs: 4                   # tests run at once; by default, one for each usable core

limits:                     # for problems that state none
  time: 2s
  memory: 256MB
  output: 64MB
  allowances: none          # or standard, which gives slower languages extra time and memory

cache_size: 2GB

languages:                  # changes and additions to the table; see docs/languages.md
  # python:
  #   interpreter: .venv/bin/python
