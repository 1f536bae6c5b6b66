"""Turns Markdown, math, code and pictures into HTML that needs no script and no network."""
