"""Handing work to experts, and taking in what they say."""
