"""The APIs through which a model is called. Each translates to and from the form of OpenAI's chat completions."""
