# yaml-language-server: $schema=.schemas/system.json
# How `evalgate test` calls your bot. Keep one of these four ways, and try it with `evalgate doctor`.

# A Python function. This one is a stand-in: name your own.
python: starter_bot.py:answer

# A program, which reads the case as JSON and prints the answer:
# command: node bot.js

# An HTTP endpoint:
# url: http://localhost:8000/chat
# body: {question: "{{input}}"}
# output: answer               # where the reply holds the answer, as a JMESPath

# A model behind an OpenAI-compatible API:
# model: NAME
# base_url: http://localhost:11434/v1
# api_key_env: MODEL_API_KEY

# With any of them, the number of calls at one time:
# jobs: 8
