"""The commands' options. Each imports its work late, so that `--help` is quick."""
