# yaml-language-server: $schema=.schemas/system.json
# How `evalgate test` calls the synthetic agent. Change v1 to v2 to see a wrong refund blocked.
python: shop_agent.py:v1
envelope: true                 # the function returns `messages` and `state`, and not only the reply
