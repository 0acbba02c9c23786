"""The report of a finished study: one page, with its tables and figures as files."""
