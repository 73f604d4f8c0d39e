"""The HTML report of one person, and the page, style and charts that the trainer's evaluation shares with it."""
