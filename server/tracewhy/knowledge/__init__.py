"""Tables of facts about languages and libraries. The reasoning that uses them knows no library's name."""
