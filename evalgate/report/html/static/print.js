// Names the run, and the filter on its list of cases, on paper, where the navigation and the filter's fields are hidden.

function namePrintedPages() {
  const filter = byId("clear")?.hidden === false && `Cases filtered by ${byId("matches").textContent}`;
  const subject = byId("sheet").open ? `Case ${byId("sheet-title").textContent}` : filter;
  const name = [byId("printed").dataset.run, subject].filter(Boolean).join(" · ");
  byId("printed").textContent = name;
  // A browser that can print in the margin repeats it on every page.
  document.documentElement.style.setProperty("--printed-name", `"${CSS.escape(name)}"`);
}

addEventListener("beforeprint", namePrintedPages);
