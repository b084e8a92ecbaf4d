"""The moderators' pages, under `/admin`. Each module holds one page, or one kind of request."""
