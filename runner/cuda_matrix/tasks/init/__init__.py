"""`matrix init`: a first configuration, from a project's files or from what is installed."""
