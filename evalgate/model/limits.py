"""Bounds on input, set well above real use. `docs/limits.md` states each one."""

MIB = 1 << 20

LINE_SIZE = 32 * MIB
"""Characters in one line of a text file."""
FILE_SIZE = 32 * MIB
"""Characters in a file that is read whole: YAML, a schema, or a source's `file`."""
REPLY_SIZE = 4 * MIB
"""Bytes in one reply of a live system."""
NESTING = 100
"""Levels of lists and mappings in one value."""
ALIAS_SIZE = 64 * MIB
"""Characters that a YAML file may gain by expanding its aliases."""
YAML_VALUES = 1_000_000
"""Keys and values in one YAML file."""
ROW_SIZE = 8 * MIB
"""Characters in one row of a CSV file."""
COLUMNS = 16_384
"""Columns of a sheet."""
HEADER_ROWS = 50
"""Rows, empty ones aside, among which a sheet's header is looked for."""
SHEET_SIZE = 128 * MIB
"""Bytes that an xlsx file unpacks to, and characters in all its cells."""
SHEET_CELLS = 2_000_000
"""Rows, cells and distinct texts that an xlsx file stores."""
SHEET_ELEMENTS = 200_000
"""XML elements in one row of an xlsx file, or in a part that has no rows, such as its styles."""
JSON_SIZE = 256 * MIB
"""Bytes in another tool's JSON file, which is read whole, or in one unpacked member of its archive."""
ARCHIVE_SIZE = 16 * 1024 * MIB
"""Bytes in all the members of such an archive, unpacked."""
COMBINATIONS = 10_000
"""Cases that the lists in one imported test's variables may expand to."""
REGEX_SECONDS = 2.0
"""Time for one regex on one answer."""
TRIALS = 1000
"""Trials of one case."""
CLAIMS = 200
"""Claims of one answer that a chat judge reads one by one."""
FAULTS = 1000
"""Faults after which the reading of one file stops."""
FINDINGS = 50
"""Findings of one status that one check keeps in full for one answer. One more says that there are others."""
