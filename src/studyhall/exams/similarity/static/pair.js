// A click on a match brings its other half level with it, and outlines both.
const listings = [...document.querySelectorAll(".listing")];

for (const listing of listings) {
  listing.addEventListener("click", (event) => {
    const match = event.target.closest("[data-match]")?.dataset.match;
    if (!match || !getSelection().isCollapsed) return;
    event.preventDefault();
    for (const line of document.querySelectorAll("[data-match]")) {
      line.classList.toggle("chosen", line.dataset.match === match);
    }
    const other = listings.find((one) => one !== listing);
    const [here, there] = [listing, other].map((one) => one.querySelector(".chosen"));
    other.scrollTop = there.offsetTop - Math.max(here.offsetTop - listing.scrollTop, 0);
    if (event.target.closest("a")) there.querySelector("a").focus();
  });
}
