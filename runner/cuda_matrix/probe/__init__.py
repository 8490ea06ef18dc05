"""The host's side of probing: plan the ladder, run it in a sandbox, keep what it reports."""
