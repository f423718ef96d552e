"""From users' files to clean answers.

`sheet` finds a table's header. `proposal` makes a `Reading` of it: `roles` guesses from `headings`
and `contents`, and `doubts` asks. `answers` follows that reading and guesses nothing.
"""
