"use strict";
// Draws one request's chain from top to bottom: each hop is a row below the deepest hop that calls it.

const BOX = { width: 236, height: 44, gapX: 12, gapY: 22 };

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function chainOf(feature, request, endpoint, words) {
  const front = request.hops.map((hop, index) =>
    index < request.hops.length - 1
      ? { ...hop, kind: "handler" }
      : { ...hop, kind: "call", name: `${request.method} ${request.url}` });
  if (front.length) front.unshift({ ...feature, kind: "control" });
  const back = endpoint
    ? endpoint.hops.map((hop, index) => ({
        ...hop, name: index ? hop.name : request.endpoint, calls: hop.calls.map((call) => call + front.length) }))
    : [{ kind: "unresolved", name: words.unresolved, calls: [] }];
  return [...front.map((hop, index) => ({ ...hop, calls: [index + 1] })), ...back];
}

function rowsOf(hops) {
  const order = [], seen = new Set();
  const visit = (index) => {
    if (seen.has(index)) return;
    seen.add(index);
    [...hops[index].calls].reverse().forEach(visit);
    order.unshift(index);
  };
  visit(0);
  const depth = hops.map(() => 0), placed = new Set(), rows = [], tables = [];
  for (const index of order) {
    placed.add(index);
    for (const call of hops[index].calls) if (!placed.has(call)) depth[call] = Math.max(depth[call], depth[index] + 1);
    (hops[index].kind === "table" ? tables : (rows[depth[index]] ??= [])).push(hops[index]);
  }
  return [...rows, tables].filter((row) => row?.length);
}

function fitted(text, room) {
  let kept = "";
  for (const character of [...text].reverse()) {
    room -= character.codePointAt(0) > 0x2e80 ? 2 : 1;
    if (room < 0) return "…" + kept;
    kept = character + kept;
  }
  return kept;
}

function drawChain(feature, request, endpoint, words) {
  const hops = chainOf(feature, request, endpoint, words), rows = rowsOf(hops);
  const stepX = BOX.width + BOX.gapX, stepY = BOX.height + BOX.gapY;
  rows.forEach((row, y) => row.forEach((hop, x) => Object.assign(hop, { x: x * stepX + 1, y: y * stepY + 1 })));
  const edges = rows.flat().flatMap((hop) => hop.calls.map((index) => {
    const target = hops[index], from = hop.x + BOX.width / 2, to = target.x + BOX.width / 2, top = hop.y + BOX.height;
    const middle = (top + target.y) / 2;
    return svg("path", {
      class: hop.writes?.includes(target.name) ? "write" : "",
      d: `M${from} ${top}C${from} ${middle} ${to} ${middle} ${to} ${target.y}`,
    });
  }));
  const boxes = rows.flat().map((hop) => {
    const isTable = hop.kind === "table", written = isTable && endpoint.writes.includes(hop.name);
    const kind = isTable ? words[written ? "writes" : "reads"] : words[`hop_${hop.kind}`] ?? "";
    const place = hop.file ? `${hop.file}:${hop.line}` : "";
    return svg(isTable ? "a" : "g",
      { class: hop.kind + (written ? " write" : ""), transform: `translate(${hop.x} ${hop.y})`,
        ...(isTable && { href: `#table/${encodeURIComponent(hop.name)}` }) },
      svg("title", {}, `${hop.name}\n${place}`),
      svg("rect", { width: BOX.width, height: BOX.height, rx: 8 }),
      svg("text", { x: 10, y: 18 }, fitted(hop.name, 30)),
      svg("text", { x: 10, y: 35, class: "place" }, `${kind}  ${fitted(place.split("/").pop(), 27)}`));
  });
  const width = Math.max(...rows.map((row) => row.length)) * stepX;
  return svg("svg", { width, height: rows.length * stepY - BOX.gapY + 2, "aria-label": words.chain }, ...edges, ...boxes);
}
