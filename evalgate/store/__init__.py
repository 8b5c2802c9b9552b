"""All access to the disk: the files that people write, the evidence that evalgate writes, and git."""
