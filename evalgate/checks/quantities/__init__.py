"""Extracts the quantities of an English or Chinese text, and checks them against those of a source.

A quantity is an amount ("at most 30 days"), a rank ("3rd"), a date or time, or a code such as a version number. The
package serves the checks `number.grounded` (see `grounding`) and `number.stated` (see `statements`). Read it in this
order:

1. `quantity` defines what is extracted.
2. `scanner` walks through a text, with the help of `cleaning`, `dates`, `amounts` and `qualifiers`.
3. `context` and `schedules` add what the rest of the sentence says, such as a prohibition or a frequency.
4. `index` arranges a source's quantities for look-up, and `matching` looks up one quantity of an answer, with the
   help of `comparison` and `other_kinds`. `foreign` stands in for it in other languages.

Many functions take the same text twice: `text` in its own letter case, and `lowered` with its ASCII letters in lower
case. A position means the same in both. Patterns are matched against `lowered`, unless their comment says otherwise.

Every repeat in these patterns is bounded, and context is a window of fixed size, so the work is linear in the text.
"""
