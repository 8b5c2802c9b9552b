"""Uses a chat model as the judge: builds its prompts, parses its replies, and turns them into verdicts."""
