// The documents link to their headings as GitHub would name them, and rendered Markdown has no ids.
for (const heading of document.querySelectorAll(".document :is(h2, h3)")) {
  const name = heading.textContent.trim().toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-");
  if (!document.getElementById(name)) heading.id = name;
}
document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
