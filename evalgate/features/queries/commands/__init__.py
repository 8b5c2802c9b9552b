"""Declares the arguments, help and exit statuses of the commands that read runs and rules."""
