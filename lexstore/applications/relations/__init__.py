"""What a word's neighbours are to it, by a wordnet and by patterns in a corpus."""
