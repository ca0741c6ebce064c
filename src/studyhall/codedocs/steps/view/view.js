// Everything from the analysed project enters the page as text nodes, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const { words } = data;
const main = document.getElementById("main"), search = document.getElementById("search");
const isNarrow = matchMedia("(max-width: 760px)");
const MAX_RESULTS = 60;

function el(tag, attributes, ...children) {
  const node = Object.assign(document.createElement(tag), attributes);
  node.append(...children.flat(3).filter((child) => child || child === 0));
  return node;
}

const address = (...parts) => "#" + parts.map(encodeURIComponent).join("/");
const link = (text, ...parts) => el("a", { href: address(...parts) }, text);
const code = (text) => el("code", {}, text);
const chip = (text, kind = "") => el("span", { className: `chip ${kind}` }, text);
const tableChip = (name, kind) => el("a", { className: `chip ${kind}`, href: address("table", name) }, name);
const grid = (head, rows) => el("div", { className: "card" }, el("table", {},
  el("tr", {}, head.map((title) => el("th", {}, title))),
  rows.map((row) => el("tr", {}, row.map((cell) => el("td", {}, cell))))));

const features = Object.entries(data.pages).flatMap(([stem, page]) => page.features.map((feature, index) => {
  const requests = feature.requests.filter((request) => !request.refresh);
  const endpoints = requests.map((request) => data.endpoints[request.endpoint]).filter(Boolean);
  const writes = [...new Set(endpoints.flatMap((endpoint) => endpoint.writes))];
  const reads = [...new Set(endpoints.flatMap((endpoint) => endpoint.reads))].filter((name) => !writes.includes(name));
  return { ...feature, stem, index, page, requests, endpoints, writes, reads };
}));
const users = (name, way) => features.filter((feature) => feature[way].includes(name));

function featureGrid(found, wanted = () => true) {
  if (!found.length) return el("p", { className: "muted" }, words.nobody);
  return grid([words.pages, words.features, words.endpoints], found.map((feature) => [
    link(feature.page.title, "page", feature.stem),
    link(feature.name, "page", feature.stem, feature.index),
    feature.endpoints.filter(wanted).map((endpoint) => el("div", {}, code(`${endpoint.method} ${endpoint.path}`))),
  ]));
}

const tableGrid = (tables) => grid([words.name, words.meaning, words.writer_count, words.reader_count],
  tables.map(({ name, comment }) =>
    [link(name, "table", name), comment, users(name, "writes").length, users(name, "reads").length]));

function overview() {
  const counts = {
    pages: Object.values(data.pages).filter((page) => page.kind === "page").length,
    features: features.length,
    endpoints: Object.keys(data.endpoints).length,
    tables: data.tables.length,
  };
  return [
    el("h1", {}, words.title), el("p", { className: "muted" }, words.intro), el("p", {}, data.stacks.map((name) => chip(name))),
    el("div", { className: "counts" }, Object.entries(counts).map(([name, count]) =>
      el("div", { className: "card" }, el("b", {}, count), words[name]))),
    data.tables.length > 0 && [el("h2", {}, words.tables), tableGrid(data.tables)],
    data.unresolved.length > 0 && [el("h2", {}, words.unresolved), el("div", { className: "card" },
      data.unresolved.map((gap) => el("p", {}, gap.reason, " ", code(`${gap.file}:${gap.line}`))))],
  ];
}

function featureDetails(feature) {
  const section = (title, ...content) => [el("h3", {}, title), ...content];
  const stated = feature.endpoints.flatMap((endpoint) => endpoint.permissions.map((one) => one.value));
  const permissions = [...new Set([...feature.permissions, ...stated])].filter(Boolean);
  const rules = feature.endpoints.flatMap((endpoint) => endpoint.rules);
  return el("div", {},
    permissions.length > 0 && section(words.permission, permissions.map((value) => chip(value))),
    feature.fields.length > 0 && section(words.fields, feature.fields.map((name) => chip(name))),
    rules.length > 0 && section(words.rules, el("ul", {}, rules.map((rule) => el("li", {},
      rule.message.replace(/\{[^{}]*\}/g, "…") || rule.condition, " ", code(`${rule.file.split("/").pop()}:${rule.line}`))))),
    // The request that a feature is for comes after those that fill its dialog.
    [...feature.requests].reverse().map((request) => {
      const endpoint = data.endpoints[request.endpoint];
      return section(`${words.chain} · ${endpoint?.summary || request.url}`,
        el("div", { className: "chain" }, drawChain(feature, request, endpoint, words)));
    }));
}

function featureCard(feature, open) {
  const isRisky = feature.endpoints.some((endpoint) => endpoint.writes.length > 1 && !endpoint.transactional);
  const card = el("details", { className: "card", open }, el("summary", {}, el("b", {}, feature.name),
    feature.writes.map((name) => tableChip(name, "write")), feature.reads.map((name) => tableChip(name, "read")),
    isRisky && chip(words.no_transaction, "bad")));
  card.addEventListener("toggle", () => card.append(featureDetails(feature)), { once: true });
  return card;
}

function pageView(stem, opened) {
  const page = data.pages[stem];
  return [
    el("p", { className: "muted" }, page.menu.join(" › ")), el("h1", {}, page.title),
    el("p", {}, page.route && chip(page.route), code(page.file)),
    el("h2", {}, words.features, " ", chip(words.writes, "write"), chip(words.reads, "read")),
    features.filter((one) => one.stem === stem).map((one) => featureCard(one, String(one.index) === opened)),
  ];
}

function tableView(name) {
  const table = data.tables.find((one) => one.name === name);
  return [
    el("h1", {}, name), table && el("p", {}, table.comment, " ", code(`${table.file}:${table.line}`)),
    el("h2", {}, words.writers), featureGrid(users(name, "writes"), (endpoint) => endpoint.writes.includes(name)),
    el("h2", {}, words.readers), featureGrid(users(name, "reads"), (endpoint) => endpoint.reads.includes(name)),
    table && [el("h2", {}, words.columns), grid([words.name, words.type, words.meaning], table.columns.map((column) =>
      [[column.name, " ", column.primary_key && chip(words.key)], code(column.type), column.comment]))],
  ];
}

function results(query) {
  const terms = query.toLowerCase().split(/\s+/);
  const matches = (...texts) => terms.every((term) => texts.flat(2).join(" ").toLowerCase().includes(term));
  const tables = data.tables.filter((one) => matches(one.name, one.comment, one.columns.map((c) => [c.name, c.comment])));
  const found = features.filter((one) => matches(one.name, one.page.title, one.page.route, one.fields, one.writes,
    one.requests.map((request) => request.endpoint ?? request.url),
    one.endpoints.map((endpoint) => [endpoint.summary, ...endpoint.rules.map((rule) => rule.message)])));
  const heading = (title, all) => el("h2", {}, title, " ", chip(all.length));
  return [
    el("h1", {}, words.results),
    tables.length > 0 && [heading(words.tables, tables), tableGrid(tables.slice(0, MAX_RESULTS))],
    found.length > 0 && [heading(words.features, found), featureGrid(found.slice(0, MAX_RESULTS))],
    !tables.length && !found.length && el("p", { className: "muted" }, words.nothing),
  ];
}

const group = (title, links) => el("details", {}, el("summary", {}, title), links);
const contents = el("details", {}, el("summary", {}, words.contents),
  data.modules.map(([name, stems]) => group(name, stems.map((stem) => link(data.pages[stem].title, "page", stem)))),
  group(words.tables, data.tables.map(({ name }) => link(name, "table", name))));

function show() {
  const [kind, name, opened] = location.hash.slice(1).split("/").map(decodeURIComponent), query = search.value.trim();
  const view = query ? results(query)
    : kind === "page" && Object.hasOwn(data.pages, name) ? pageView(name, opened)
    : kind === "table" ? tableView(name) : overview();
  main.replaceChildren(el("div", {}, view));
  contents.open = !isNarrow.matches;
  for (const entry of contents.querySelectorAll("a")) {
    entry.ariaCurrent = entry.getAttribute("href") === address(kind, name) ? "page" : null;
    if (entry.ariaCurrent) entry.parentElement.open = true;
  }
  main.scrollTop = 0;
  main.querySelector("details[open]")?.scrollIntoView();
}

document.getElementById("contents").append(contents);
search.placeholder = search.ariaLabel = words.search;
search.addEventListener("input", show);
// Handled here so that links also work in a sandboxed frame, and lead away from search results.
document.addEventListener("click", (event) => {
  const target = event.target.closest("a")?.getAttribute("href");
  if (!target) return;
  event.preventDefault();
  search.value = "";
  location.hash = target;
  show();
});
addEventListener("hashchange", show);
isNarrow.addEventListener("change", show);
show();
