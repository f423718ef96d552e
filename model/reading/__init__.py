"""Every reader of users' files. They read what is plain, and otherwise ask.

Headings or the user give a column its role. Its cells may raise a doubt, but never pick a layout.

`tables` turns a file into a grid, and `header` makes a `Sheet` of that. For a survey, `roles` makes
a `Reading`, `doubts` asks, and `answers` follows the reading. For a network, `network_layout` asks
and `networks` follows. What is asked, and what would settle it, is in `cures`.
"""
