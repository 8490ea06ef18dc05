"""From a lock, a folder or an existing environment to something that an engine can run."""
