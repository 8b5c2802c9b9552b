"""What every command shares in a terminal: options, completion, the screen and the progress bar."""
