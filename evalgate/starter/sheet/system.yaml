# yaml-language-server: $schema=.schemas/system.json
# How `evalgate run --system system.yaml` calls your bot. Change it to match.
url: http://localhost:8000/chat
body:                          # sent as JSON; {{input}} is the case's question
  question: "{{input}}"
output: answer                 # where the reply holds the answer, as a JMESPath
# headers:
#   Authorization: Bearer ${BOT_TOKEN}     # from the environment

# For a model behind an OpenAI-compatible API, write these instead:
# model: NAME
# base_url: http://localhost:11434/v1
# api_key_env: MODEL_API_KEY
# prompt: "Answer the customer briefly: {{input}}"
