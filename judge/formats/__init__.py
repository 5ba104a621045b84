"""Problem formats. Each reads into one `Problem`, and none runs anything."""
