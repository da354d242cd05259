"use strict";
// The filters. Everything else on the page works without this script.
const form = document.getElementById("filters");
if (form) {
  const { words, label, cluster, bundle, clear, shown, open, close } = form.elements;
  const controls = [words, label, cluster, bundle];
  const sets = form.dataset.sets.split(" ").map((set) => new Set(set.split(",")));
  const sections = [...document.querySelectorAll(".entries")].map((element) => ({
    element,
    entries: [...element.querySelectorAll(".entry")].map((entry) => ({
      element: entry,
      places: entry.dataset.at.split(" ").filter(Boolean).map((place) => place.split(":")),
    })),
  }));
  const entries = sections.flatMap((section) => section.entries);

  const isPlaced = ([inBundle, set]) =>
    (!bundle.value || inBundle === bundle.value) && (!cluster.value || sets[set].has(cluster.value));
  const matches = (entry, sought) =>
    (!label.value || [entry.element.dataset.label, entry.element.dataset.code].includes(label.value)) &&
    (!(bundle.value || cluster.value) || entry.places.some(isPlaced)) &&
    sought.every((word) => (entry.text ??= entry.element.textContent.toLowerCase()).includes(word));

  const filter = () => {
    const sought = words.value.toLowerCase().split(/\s+/).filter(Boolean);
    const isFiltered = controls.some((control) => control.value);
    let total = 0;
    for (const section of sections) {
      let count = 0;
      for (const entry of section.entries) {
        entry.element.hidden = !matches(entry, sought);
        count += !entry.element.hidden;
      }
      total += count;
      section.element.hidden = count === 0;
      section.element.querySelector(".count").textContent = count;
      const more = section.element.querySelector(".more");
      if (more) {
        more.open = more.firstElementChild.hidden = isFiltered;
      }
    }
    shown.value = isFiltered ? `${total} of ${entries.length} shown` : "";
    clear.hidden = !isFiltered;
    document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  };
  const choose = (values) => {
    controls.forEach((control) => (control.value = values[control.name] ?? ""));
    filter();
  };
  const setOpen = (isOpen) => {
    for (const { element } of entries) {
      if (!element.hidden && element.localName === "details") element.open = isOpen;
    }
  };

  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  open.addEventListener("click", () => setOpen(true));
  close.addEventListener("click", () => setOpen(false));
  clear.addEventListener("click", () => {
    choose({});
    words.focus();
  });
  // A cell of the grid filters by its cluster and bundle. Then the browser follows the link, as it does without scripts.
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#e"]');
    if (!link) return;
    const target = document.getElementById(link.hash.slice(1));
    if (link.dataset.cluster) {
      choose({ cluster: link.dataset.cluster, bundle: link.closest("tr").dataset.bundle });
      link.setAttribute("aria-current", "true");
    } else if (target.hidden) {
      choose({});
    }
    if (target.localName === "details") target.open = true;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, select")) {
      event.preventDefault();
      words.focus();
    }
  });
  form.hidden = false;
}
