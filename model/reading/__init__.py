"""Users' files as text, tables and TOML."""
