"""Word measures applied to whole texts: their similarity, their copies and their errors."""
