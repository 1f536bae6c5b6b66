"""Files and values as other programs write them: text, dates, sheets, archives and ids."""
