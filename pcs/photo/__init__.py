"""From a portrait to a document photo: the rules, the crop, the digital file and the sheet."""
