const filters = document.getElementById("filters");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const bare = (text) => text.toLowerCase().replaceAll(".", "").trim(); // so that "Lemma EC3" finds "Lemma EC.3"

function applyFilters() {
  const { search, source, ...choices } = Object.fromEntries(new FormData(filters));
  const found = (text) => search.split(",").every((phrase) => bare(text).includes(bare(phrase)));
  const chosen = (item) => Object.entries(choices).every(([name, value]) => !value || item.dataset[name] === value);
  for (const claim of all(".claim")) {
    const wanted = (item, text) => (!source || claim.dataset.source === source) && chosen(item) && found(text);
    const rows = all("tr.check", claim);
    for (const row of rows) row.hidden = !wanted(row, `${claim.dataset.search} ${row.dataset.search}`);
    claim.hidden = !wanted(claim, claim.dataset.search) && rows.every((row) => row.hidden);
    claim.open = Boolean(search || choices.verdict || choices.form);
  }
  for (const paper of all(".source")) paper.hidden = all(".claim", paper).every((claim) => claim.hidden);
  document.getElementById("shown").value = `${all("tr.check:not([hidden])").length} of ${all("tr.check").length} checks`;
}

function openTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target?.tagName === "DETAILS") target.open = true;
}

filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", openTarget);
// After Back, the browser refills the form later than it runs this script.
addEventListener("pageshow", () => setTimeout(() => { applyFilters(); openTarget(); }));
addEventListener("beforeprint", () => {
  const folded = all("details:not([open], .stored)");
  for (const fold of folded) fold.open = true;
  addEventListener("afterprint", () => { for (const fold of folded) fold.open = false; }, { once: true });
});
