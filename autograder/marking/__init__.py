"""Marking by hand: the page of `linlab review`, its server, and packets for markers elsewhere."""
