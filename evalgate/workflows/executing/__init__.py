"""Where calls, checks and judging are done: in threads, in this machine's processes, or on a cluster."""
