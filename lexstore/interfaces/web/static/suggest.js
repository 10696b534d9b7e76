// Fills the list of suggestions as someone types in a word box.
const list = document.getElementById("suggestions");
let latest = "";

document.addEventListener("input", async ({ target }) => {
  if (target.list !== list || target.value.length < 2) return;
  const prefix = (latest = target.value);
  const response = await fetch(`/api/suggest?${new URLSearchParams({ prefix })}`).catch(() => null);
  const words = response?.ok ? await response.json() : [];
  if (prefix === latest) list.replaceChildren(...words.map(({ word }) => new Option(word, word)));
});
