"""Sets upper bounds on the size of input, so that a huge or hostile file cannot exhaust time or memory.

Each bound is well above real use. `docs/limits.md` states each one under the same name.
"""

MIB = 1 << 20

LINE_SIZE = 32 * MIB
"""The most characters in one line of a text file."""
FILE_SIZE = 32 * MIB
"""The most characters in a file that is read whole: YAML, a schema, or a source's `file`."""
DOCUMENT_SIZE = 64 * MIB
"""The most bytes in a document's file, and in the unpacked pages of a PDF or the unpacked text parts of a DOCX."""
PDF_PAGES = 5000
"""The most pages in a PDF file."""
PDF_PAGE_SIZE = 4 * MIB
"""The most bytes that the text and drawing instructions of one PDF page unpack to."""
REPLY_SIZE = 4 * MIB
"""The most bytes in one reply from the system under test."""
STREAM_SIZE = 32 * MIB
"""A streamed reply with its framing, which takes some 300 bytes for each token."""
NESTING = 100
"""The most levels of lists and mappings in one value."""
ALIAS_SIZE = 64 * MIB
"""The most characters that a YAML file may gain by expanding its aliases."""
YAML_VALUES = 1_000_000
"""The most keys and values in one YAML file."""
ROW_SIZE = 8 * MIB
"""The most characters in one row of a CSV file."""
COLUMNS = 16_384
"""The most columns in a spreadsheet."""
HEADER_ROWS = 50
"""How many non-empty rows of a spreadsheet are searched for its header."""
SHEET_SIZE = 128 * MIB
"""The most bytes that an xlsx file unpacks to, and the most characters in all its cells."""
SHEET_CELLS = 2_000_000
"""The most rows, cells and distinct texts that an xlsx file stores."""
SHEET_ELEMENTS = 200_000
"""The most XML elements in one row of an xlsx file, or in a part that has no rows, such as its styles."""
JSON_SIZE = 256 * MIB
"""The most bytes in another tool's JSON file, which is read whole, or in one unpacked member of its archive."""
ARCHIVE_SIZE = 16 * 1024 * MIB
"""The most bytes in all the members of such an archive, unpacked."""
COMBINATIONS = 10_000
"""The most cases that the lists in one imported test's variables may expand to."""
REGEX_SECONDS = 2.0
"""The longest time that one regex may take on one answer."""
TRIALS = 1000
"""The most trials of one case, that is, calls of the system with the same input."""
TURNS = 500
"""The most turns in one conversation."""
MESSAGES = 10_000
"""The most messages and tool calls in one conversation."""
CONVERSATION_SIZE = 4 * MIB
"""The most characters in one conversation's messages, tool arguments and tool results."""
TOOL_ROUNDS = 100
"""The highest `max_rounds` of a model with canned tools."""
JOBS = 512
"""The most calls of the system at one time."""
CLAIMS = 200
"""The most claims of one answer that a chat model judges one by one."""
FAULTS = 1000
"""The number of problems after which the reading of one file stops."""
FINDINGS = 50
"""The most findings of one status that one check keeps for one answer. One more finding says that there are others."""
