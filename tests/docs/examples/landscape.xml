<LexicalResource><Lexicon id="toy" language="en" license="CC0">
<LexicalEntry id="e0-0"><Lemma writtenForm="entity" partOfSpeech="n"/><Sense id="s0-0" synset="toy-00000001-n"/></LexicalEntry>
<LexicalEntry id="e1-0"><Lemma writtenForm="geological formation" partOfSpeech="n"/><Sense id="s1-0" synset="toy-00000002-n"/></LexicalEntry>
<LexicalEntry id="e2-0"><Lemma writtenForm="hill" partOfSpeech="n"/><Sense id="s2-0" synset="toy-00000003-n"/></LexicalEntry>
<LexicalEntry id="e2-1"><Lemma writtenForm="mound" partOfSpeech="n"/><Sense id="s2-1" synset="toy-00000003-n"/></LexicalEntry>
<LexicalEntry id="e3-0"><Lemma writtenForm="coast" partOfSpeech="n"/><Sense id="s3-0" synset="toy-00000004-n"/></LexicalEntry>
<LexicalEntry id="e3-1"><Lemma writtenForm="shore" partOfSpeech="n"/><Sense id="s3-1" synset="toy-00000004-n"/></LexicalEntry>
<Synset id="toy-00000001-n" ili="i1" partOfSpeech="n"><Definition>whatever exists</Definition></Synset>
<Synset id="toy-00000002-n" ili="i2" partOfSpeech="n"><Definition>a feature of the earth</Definition><SynsetRelation relType="hypernym" target="toy-00000001-n"/></Synset>
<Synset id="toy-00000003-n" ili="i3" partOfSpeech="n"><Definition>a raised area of land</Definition><SynsetRelation relType="hypernym" target="toy-00000002-n"/></Synset>
<Synset id="toy-00000004-n" ili="i4" partOfSpeech="n"><Definition>the land beside the sea</Definition><SynsetRelation relType="hypernym" target="toy-00000002-n"/></Synset>
</Lexicon></LexicalResource>
