# yaml-language-server: $schema=.schemas/system.json
# How `evalgate test` calls your bot. Keep one of these four ways, and try it with `evalgate doctor`.

# An HTTP endpoint:
url: http://localhost:8000/chat
body:                          # sent as JSON; {{input}} is the case's question
  question: "{{input}}"
output: answer                 # where the reply holds the answer, as a JMESPath
# headers:
#   Authorization: Bearer ${BOT_TOKEN}     # from the environment

# A Python function, such as `def answer(case): return ask(case["input"])`:
# python: bot.py:answer

# A program, which reads the case as JSON and prints the answer:
# command: node bot.js

# A model behind an OpenAI-compatible API:
# model: NAME
# base_url: http://localhost:11434/v1
# api_key_env: MODEL_API_KEY
# prompt: "Answer the customer briefly: {{input}}"

# With any of them, the number of calls at one time:
# jobs: 8
