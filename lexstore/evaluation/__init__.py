"""How well measures, thesauri, vectors and disambiguators agree with people."""
