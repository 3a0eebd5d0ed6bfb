// Names come from the fabric and are untrusted, so they only ever become text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const search = document.getElementById("search");
const byName = new Intl.Collator("en", {numeric: true}).compare;

const nodes = new Map(data.nodes.map(([id, kind, guid, lid, name]) =>
  [id, {kind, guid, lid, name, isSwitch: kind === "switch", links: new Map(), findings: []}]));

const links = data.links.map(([a, aPort, b, bPort, lanes, mtu, pairs, speed, aErrors, bErrors]) => {
  const link = {a: nodes.get(a), aPort, b: nodes.get(b), bPort, mtu, pairs, aErrors, bErrors,
                rate: lanes ? `${lanes}X ${speed}` : "?", findings: []};
  link.a.links.set(aPort, link);
  link.b.links.set(bPort, link);
  return link;
});

// Worst first, so the first finding of a node or a link gives it its colour.
const findings = data.findings.map(([severity, kind, ports], index) => {
  const finding = {number: index + 1, severity, kind, nodes: ports.map(([id]) => nodes.get(id))};
  for (const [id, port] of ports)
    for (const marked of [nodes.get(id), nodes.get(id).links.get(port)])
      if (marked && marked.findings.at(-1) !== finding) marked.findings.push(finding);
  return finding;
});

const neighbours = node => [...node.links.values()].map(link => link.a === node ? link.b : link.a);

function make(tag, attributes, children = [], namespace = "http://www.w3.org/1999/xhtml") {
  const element = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) element.append(child);
  return element;
}

const shape = (tag, attributes, children) =>
  make(tag, attributes, children, "http://www.w3.org/2000/svg");

function findingLink(finding, build, children, extraClass = "") {
  const link = build("a", {href: `#finding${finding.number}`,
                           class: `${extraClass} severity${finding.severity}`}, children);
  link.addEventListener("click", () =>
    document.getElementById(`finding${finding.number}`).closest("details")?.setAttribute("open", ""));
  return link;
}

// The map

const MARGIN = 70, TIER_HEIGHT = 120, BADGES = 40;

// A switch's tier is its distance from the leaves. One host or two on a spine, as a management
// node often is, do not make it a leaf.
function findTiers() {
  const switches = [...nodes.values()].filter(node => node.isSwitch);
  const hostCount = node => neighbours(node).filter(peer => !peer.isSwitch).length;
  const isBelow = (node, peer) => !peer.isSwitch || 4 * hostCount(node) > peer.hostCount;
  for (const node of switches) node.hostCount = hostCount(node);
  const tiers = [];
  let tier = switches.filter(node => node.hostCount && neighbours(node).every(peer => isBelow(node, peer)));
  for (const placed = new Set(); placed.size < switches.length;) {
    if (!tier.length) tier = switches.filter(node => !placed.has(node));
    tiers.push(tier.sort((a, b) => byName(a.name, b.name)));
    tier.forEach(node => placed.add(node));
    tier = [...new Set(tier.flatMap(neighbours))].filter(node => node.isSwitch && !placed.has(node));
  }
  return tiers;
}

// Switches that share their neighbours come next to each other, which keeps pods together.
function untangle(tiers) {
  const number = tier => tier.forEach((node, index) => node.place = index / tier.length);
  const follow = (tier, other) => {
    const members = new Set(other);
    for (const node of tier)
      node.pull = Math.min(1, ...neighbours(node).filter(peer => members.has(peer)).map(peer => peer.place));
    number(tier.sort((a, b) => a.pull - b.pull));
  };
  tiers.forEach(number);
  if (tiers.length > 1) follow(tiers[0], tiers[1]);
  for (let level = 1; level < tiers.length; level++) follow(tiers[level], tiers[level - 1]);
}

// Hosts hang below their first switch, in as many columns as fit. Returns the lowest point.
function placeHosts(hosts, x, y, room) {
  const step = room < 10 ? 4 : 8;
  const columns = Math.max(1, Math.min(Math.floor((room - 2) / step), Math.ceil(Math.sqrt(hosts.length))));
  hosts.forEach((host, index) => Object.assign(host, {
    x: x + (index % columns - (columns - 1) / 2) * step,
    y: y + 24 + Math.floor(index / columns) * step, width: step - 1, height: step - 1}));
  return hosts.at(-1)?.y ?? y;
}

function layOut(tiers, width) {
  let bottom = 0;
  tiers.forEach((tier, level) => tier.forEach((node, index) => {
    const room = (width - MARGIN) / tier.length;
    Object.assign(node, {x: MARGIN + room * (index + .5), width: Math.min(room - 1, 34), height: 10,
                         y: (tiers.length - level - .5) * TIER_HEIGHT, room});
    const hosts = [...new Set(neighbours(node))].filter(peer => !peer.isSwitch && !peer.width);
    bottom = Math.max(bottom, placeHosts(hosts, node.x, node.y, room));
  }));
  const loose = [...nodes.values()].filter(node => !node.width && node.kind !== "sharp");
  return Math.max(bottom, placeHosts(loose, width / 2, bottom, width)) + 30;
}

function cable({a, b}) {
  const [from, to] = [a, b].map(node => `${node.x.toFixed(1)} ${node.y}`);
  const rise = Math.min(TIER_HEIGHT * .8, 12 + Math.abs(a.x - b.x) / 3);
  return a.y === b.y ? `M${from}Q${(a.x + b.x) / 2} ${a.y - rise} ${to}` : `M${from}L${to}`;
}

function drawNode(node, chosen) {
  const mark = node.findings.length ? ` marked severity${node.findings[0].severity}` : "";
  const box = shape("rect", {
    class: `node${node.isSwitch ? "" : " host"}${mark}`, width: node.width, height: node.height,
    x: node.x - node.width / 2, y: node.y - node.height / 2,
  }, [shape("title", {}, [`${node.name}\n${node.guid}, LID ${node.lid || "none"}`])]);
  box.addEventListener("mouseenter", () =>
    chosen.setAttribute("d", [...node.links.values()].map(cable).join("")));
  box.addEventListener("mouseleave", () => chosen.removeAttribute("d"));
  box.addEventListener("click", () => {
    search.value = node.guid;
    showLinks();
  });
  return box;
}

function drawBadges() {
  const stacked = new Map();
  return findings.slice(0, BADGES).reverse().flatMap(finding => {
    const node = finding.nodes.find(node => node.width);
    if (!node) return [];
    const column = `${Math.round(node.x / 20)} ${node.y}`;
    stacked.set(column, (stacked.get(column) ?? 0) + 1);
    const [x, y] = [node.x, Math.max(10, node.y - 18 * stacked.get(column))];
    return [findingLink(finding, shape, [shape("circle", {cx: x, cy: y, r: 9}),
                                         shape("text", {x, y: y + 4}, [finding.number])], "badge")];
  });
}

function drawLabels(tiers) {
  return tiers.flatMap((tier, level) => [
    shape("text", {x: 0, y: tier[0].y + 4}, [`tier ${level + 1}: ${tier.length}`]),
    ...(tier.every(node => node.room > 6.5 * node.name.length) ? tier : []).map(node =>
      shape("text", {x: node.x, y: node.y + 16, "text-anchor": "middle"}, [node.name]))]);
}

function drawMap() {
  const map = document.getElementById("map");
  const tiers = findTiers();
  untangle(tiers);
  const width = Math.max(map.clientWidth, MARGIN + 4 * Math.max(0, ...tiers.map(tier => tier.length)));
  const height = layOut(tiers, width);
  const trunks = links.filter(link => link.a.isSwitch === link.b.isSwitch);
  const chosen = shape("path", {class: "chosen"});
  map.append(shape("svg", {width, height, role: "img", "aria-label": "The fabric by tier"}, [
    shape("path", {class: "cables", d: [...new Set(trunks.map(cable))].join(""),
                   "stroke-width": Math.min(.6, 8 / Math.sqrt(trunks.length + 1))}),
    ...links.filter(link => link.findings.length).reverse().map(link =>
      shape("path", {class: `bad-cable severity${link.findings[0].severity}`, d: cable(link)})),
    chosen,
    ...[...nodes.values()].filter(node => node.width).map(node => drawNode(node, chosen)),
    ...drawLabels(tiers), ...drawBadges()]));
  map.after(make("p", {class: "legend"}, [
    "Hosts hang below their switch. Numbers are findings. Point at a node for its name and " +
    "cables, and click it to list its links."]));
}

// The link table

const PAGE = 100;
const worst = link => link.findings[0]?.number ?? Number.MAX_SAFE_INTEGER;
const columns = [
  {title: "Node", value: link => link.a.name},
  {title: "Port", value: link => link.aPort, isNumber: true},
  {title: "Peer", value: link => link.b.name},
  {title: "Port", value: link => link.bPort, isNumber: true},
  {title: "Rate", value: link => link.rate},
  {title: "MTU", value: link => link.mtu, isNumber: true, cell: link => [link.mtu || "?"]},
  ...data.hasRoutes ? [{title: "Pairs", value: link => link.pairs, isNumber: true}] : [],
  {title: "Errors", value: link => link.aErrors},
  {title: "Peer's errors", value: link => link.bErrors},
  {title: "Findings", value: worst, cell: link => link.findings.map(finding =>
    findingLink(finding, make, [`#${finding.number} ${finding.kind}`]))},
];
let order = {};

function sortLinks(column) {
  order = {column, sign: order.column === column ? -order.sign : 1};
  const compare = links.length && typeof column.value(links[0]) === "string" ? byName : (a, b) => a - b;
  links.sort((a, b) => order.sign * compare(column.value(a), column.value(b)));
  showLinks();
}

function heading(column) {
  const arrow = order.column !== column ? "" : order.sign > 0 ? " \u25b4" : " \u25be";
  const button = make("button", {}, [column.title + arrow]);
  button.addEventListener("click", () => sortLinks(column));
  return make("th", {class: column.isNumber ? "number" : ""}, [button]);
}

const searchText = link => link.text ??= [
  `${link.a.name}:${link.aPort}`, `${link.b.name}:${link.bPort}`, link.a.guid, link.b.guid, link.rate,
  link.aErrors, link.bErrors, ...link.findings.map(finding => finding.kind)].join(" ").toLowerCase();

function showLinks(limit = PAGE) {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = links.filter(link => words.every(word => searchText(link).includes(word)));
  const row = link => make("tr", {}, columns.map(column => make(
    "td", {class: column.isNumber ? "number" : ""}, column.cell?.(link) ?? [column.value(link)])));
  document.getElementById("links").replaceChildren(
    make("thead", {}, [make("tr", {}, columns.map(heading))]),
    make("tbody", {}, found.slice(0, limit).map(row)));
  document.getElementById("count").textContent = `${found.length} of ${links.length} links`;
  Object.assign(document.getElementById("more"),
                {hidden: found.length <= limit, onclick: () => showLinks(4 * limit)});
}

search.addEventListener("input", () => showLinks());
sortLinks(columns.at(-1));
drawMap();
