"""`matrix diagnose`: from a log's messages and facts to its cause."""
