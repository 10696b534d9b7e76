<corpus>
<text>
<sentence>
<wf lemma="muddy" pos="ADJ">muddy</wf>
<instance id="t1" lemma="bank" pos="NOUN">banks</instance>
</sentence>
</text>
</corpus>
