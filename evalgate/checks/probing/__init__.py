"""Makes changed copies of a passing answer: some with one fault, and some that are as good as it was."""
