"""The `audit` command, which looks back over a month or a quarter at how well each layer graded."""
