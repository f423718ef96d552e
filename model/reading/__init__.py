"""Every reader of users' files. They read what is plain, and otherwise ask.

Headings or the user give a column its role. Its cells may raise a doubt, but never pick a layout.

`tables` turns a file into a grid, and `sheet` finds its header. For a survey, `roles` makes a
`Reading` of that, `doubts` asks, and `answers` follows the reading. `networks` has the same steps
in `network_layout` and `network_ties`. What is asked, and what would settle it, is in `cures`.
"""
