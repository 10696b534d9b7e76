"""Random walks over a wordnet, and the measures made from them."""
