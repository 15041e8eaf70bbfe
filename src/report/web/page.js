/* global ChartView, Link, ListingView, MapView, Player, element, extentOf */

function viewNode(view, link) {
  if (view.view === "chart") return new ChartView(view, link).node;
  if (view.view === "map") return new MapView(view, link).node;
  const listing = new ListingView(view, (index) => {
    listing.pick(index);
    const { span } = view.rows[index];
    if (!span) return;
    const margin = Math.max((span[1] - span[0]) / 2, 0.25);
    link.set("zoom", [span[0] - margin, span[1] + margin]);
    link.set("seek", span[0]);
    const chart = listing.node.closest("section").querySelector(".chart");
    if (chart) chart.scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
  return listing.node;
}

function viewsNode(views, link) {
  return element("div", "views", ...views.map((view) => viewNode(view, link)));
}

/** A tab's views are made when it is first chosen, so that many tabs cost nothing. */
function tabsNode({ tabs, tabsLabel }, link) {
  const choice = element("select", "", ...tabs.map(({ name }) => element("option", "", name)));
  const holder = element("div");
  const made = [];
  const show = () => {
    const index = choice.selectedIndex;
    made[index] = made[index] || viewsNode(tabs[index].views, link);
    holder.replaceChildren(made[index]);
  };
  choice.addEventListener("change", show);
  show();
  return element("div", "tabs", tabs.length > 1 && element("label", "", tabsLabel, choice), holder);
}

function factsNode(facts) {
  return element("dl", "facts", ...facts.map(({ name, value, alarming }) =>
    element("div", alarming ? "alarming" : "", element("dt", "", name), element("dd", "", value))));
}

/** The map with the timeline beside it, and the player if there is a film. */
function stageNode(section, link) {
  const map = section.map && new MapView(section.map, link);
  const player = map && section.film.length > 0 ? new Player(section, map, link) : {};
  const charts = section.timeline.map((chart, index) =>
    new ChartView(chart, link, index === 0 ? player.events : []).node);
  const side = (player.inset || charts.length > 0) &&
    element("div", "side", player.inset && player.inset.node, ...charts);
  const stage = (map || side) && element("div", "stage", map && map.node, side);
  return element("div", "", player.node, stage, player.listings);
}

function sectionNode(section, heading) {
  const timed = section.timeline.filter(({ xLabel }) => xLabel === section.timeLabel);
  const times = timed.flatMap(({ series }) => series).map(({ x }) => x);
  const link = new Link(section.timeLabel, extentOf(times));
  return element("section", "",
    section.title && element(heading, "", section.title),
    section.conclusion && element("p", "conclusion", section.conclusion),
    section.facts.length > 0 && factsNode(section.facts),
    stageNode(section, link),
    section.tabs.length > 0 && tabsNode(section, link),
    viewsNode(section.views, link),
    ...section.notes.map((note) => element("p", "note", note)));
}

function showPage({ title, conclusion, command, warnings, sections }) {
  document.title = `${title || sections.map((section) => section.title).join(", ")} · trajudge`;
  const nodes = sections.map((section) => sectionNode(section, title ? "h2" : "h1"));
  const header = element("header", "",
    title && element("h1", "", title), conclusion && element("p", "conclusion", conclusion));
  const cautions = element("div", "warnings",
    ...warnings.map((warning) => element("p", "", `Warning: ${warning}`)));
  const origin = command && element("p", "command", "Made with ", element("code", "", command));
  document.querySelector("main").append(header, ...nodes, origin);
  // Warnings may qualify the conclusion, so they follow it.
  (document.querySelector(".conclusion") || header).after(cautions);
}

showPage(JSON.parse(document.getElementById("data").textContent));
