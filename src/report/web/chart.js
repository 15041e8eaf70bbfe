/* global Dygraph, COLOURS, Link, button, element, extentOf, formatNumber, formatTick, legendKey,
   nearestIndex, translucent, whenSized */
/* exported AXES, X_LABEL_WIDTH, ChartView */

/** The look of all axes. dygraphs writes labels as markup, so it is given none of the user's. */
const AXES = {
  legend: "never",
  showLabelsOnHighlight: false,
  highlightCircleSize: 0,
  axisLabelFontSize: 11,
  axisLineColor: "#aab2bd",
  gridLineColor: "rgba(28, 36, 48, 0.25)",
  rightGap: 12,
};

/** dygraphs pushes a wide label off its tick at the edge, so the text overflows a narrow one. */
const X_LABEL_WIDTH = 10;

const CHART_PENS = {
  line: { strokeWidth: 1.5 },
  thin: { strokeWidth: 1 },
  dashed: { strokeWidth: 1.25, strokePattern: [6, 4] },
  dots: { strokeWidth: 0, drawPoints: true, pointSize: 3 },
  steps: { strokeWidth: 2, stepPlot: true },
  area: { strokeWidth: 1.5, stepPlot: true, fillGraph: true },
};

/** One table for series that each have their own x. In it, null is bridged and NaN is a gap. */
function mergedRows(allSeries) {
  const next = allSeries.map(() => 0);
  const rows = [];
  for (;;) {
    const x = Math.min(...allSeries.map((series, s) =>
      (next[s] < series.x.length ? series.x[next[s]] : Infinity)));
    if (x === Infinity) return rows;
    rows.push([x, ...allSeries.map((series, s) => {
      if (!(series.x[next[s]] <= x)) return null;
      const y = series.y[next[s]++];
      return y === null ? NaN : y;
    })]);
  }
}

/** Series over one x axis. Drag zooms, a double click zooms out, and a click seeks. */
class ChartView {
  /** `events` are the frames to mark above it. */
  constructor(chart, sectionLink, events = []) {
    this.chart = chart;
    this.link = chart.xLabel === sectionLink.timeLabel ? sectionLink : new Link();
    const [from, to] = this.link.fullRange || extentOf(chart.series.map(({ x }) => x)) || [0, 0];
    this.fullRange = from < to ? [from, to] : [from - 1, to + 1];
    this.readings = chart.series.map(() => element("b", "reading"));
    this.place = element("b", "reading");
    this.plot = element("div", "plot");
    this.lines = { cursor: element("i", "cursor"), hover: element("i", "hover") };
    this.marks = events.map((frame) => this.mark(frame));
    this.zoomOut = button("Show all", "Zoom out", () => this.link.set("zoom", null));
    this.zoomOut.hidden = true;
    const area = element("div", "area", this.plot, this.lines.cursor, this.lines.hover);
    if (chart.lanes.length > 0) area.style.minHeight = `${26 + 19 * chart.lanes.length}px`;
    this.node = element("figure", "chart",
      element("figcaption", "", element("h3", "", chart.yLabel), ...this.keys(), this.zoomOut),
      events.length > 0 && element("div", "marks", ...this.marks.map(({ node }) => node)),
      area,
      element("div", "x-label", chart.xLabel, this.place));
    whenSized(this.plot, () => (this.graph ? this.graph.resize() : this.draw()));
  }

  keys() {
    const { series, bands } = this.chart;
    const key = (one, s) => (one.name ? legendKey(one, this.readings[s]) : this.readings[s]);
    const shaded = bands.filter(({ name, spans }) => name && spans.length > 0);
    const bandKey = (band) => legendKey({ ...band, pen: band.alongEdge ? "edge" : "band" });
    return [...series.map(key), ...shaded.map(bandKey)];
  }

  mark({ time, name, event, alarming }) {
    const node = button("", `${name}: ${event}`, () => this.link.set("seek", time));
    node.className = alarming ? "mark alarming" : "mark";
    node.tabIndex = -1;
    return { time, node };
  }

  draw() {
    const { series, lanes } = this.chart;
    const rows = mergedRows(series);
    const style = ({ colour, pen, x }) =>
      ({ color: COLOURS[colour], drawPoints: x.length === 1, pointSize: 2, ...CHART_PENS[pen] });
    this.graph = new Dygraph(this.plot, rows.length > 0 ? rows : [[0, ...series.map(() => null)]], {
      ...AXES,
      labels: ["x", ...series.map((_, s) => `y${s}`)],
      series: Object.fromEntries(series.map((one, s) => [`y${s}`, style(one)])),
      connectSeparatedPoints: true,
      fillAlpha: 0.25,
      dateWindow: this.link.values.zoom || this.fullRange,
      includeZero: series.some(({ pen }) => pen === "area"),
      yRangePad: lanes.length > 0 ? 0 : 6,
      valueRange: lanes.length > 0 ? [-0.3, lanes.length - 0.1] : null,
      axes: { x: this.xAxis(), y: this.yAxis() },
      // A finger scrolls the page.
      interactionModel: {
        mousedown: Dygraph.defaultInteractionModel.mousedown,
        willDestroyContextMyself: true,
        dblclick: () => this.link.set("zoom", null),
      },
      underlayCallback: (context, area, graph) => this.shade(context, area, graph),
      drawCallback: (graph) => this.placeOverlays(graph),
      zoomCallback: (from, to) => this.link.set("zoom", [from, to]),
    });
    this.listen();
    this.read();
  }

  xAxis() {
    return {
      drawGrid: false,
      pixelsPerLabel: 60,
      axisLabelWidth: X_LABEL_WIDTH,
      axisLabelFormatter: (x, _, __, graph) => formatTick(x, graph.xAxisRange()),
    };
  }

  yAxis() {
    const { lanes } = this.chart;
    const axis = { axisLabelWidth: 48, pixelsPerLabel: 24 };
    if (lanes.length > 0) return { ...axis, ticker: () => lanes.map((_, v) => ({ v, label: "" })) };
    const [low, high] = extentOf(this.chart.series.map(({ y }) => y)) || [0, 1];
    return { ...axis, axisLabelFormatter: (y) => formatTick(y, [low, high]) };
  }

  listen() {
    const timeAt = (event) => this.graph.toDataXCoord(this.graph.eventToDomCoords(event)[0]);
    let pressedAt = 0;
    this.plot.addEventListener("pointerdown", (event) => (pressedAt = event.clientX));
    this.plot.addEventListener("pointermove", (event) => this.link.set("hover", timeAt(event)));
    this.plot.addEventListener("pointerleave", () => this.link.set("hover", null));
    this.plot.addEventListener("click", (event) => {
      if (Math.abs(event.clientX - pressedAt) < 4) this.link.set("seek", timeAt(event));
    });
    this.link.on("hover", () => this.read());
    this.link.on("cursor", () => this.read());
    this.link.on("zoom", (zoom) => {
      const valueRange = this.graph.getOption("valueRange");
      const axes = zoom ? {} : { y: { valueRange } };
      this.graph.updateOptions({ dateWindow: zoom || this.fullRange, axes });
    });
  }

  shade(context, area, graph) {
    context.save();
    for (const { colour, spans, alongEdge } of this.chart.bands) {
      context.fillStyle = translucent(colour, alongEdge ? 1 : 0.2);
      context.beginPath();
      for (const { span } of spans) {
        const [from, to] = span.map((x) => graph.toDomXCoord(x));
        context.rect(from, area.y, Math.max(to - from, 2), alongEdge ? 4 : area.h);
      }
      context.fill();
    }
    context.font = `11px ${getComputedStyle(this.plot).fontFamily}`;
    context.fillStyle = "#566070";
    this.chart.lanes.forEach((name, lane) =>
      context.fillText(name, area.x + 5, graph.toDomYCoord(lane) - 4));
    context.restore();
  }

  placeOverlays(graph) {
    const [from, to] = graph.xAxisRange();
    const put = (node, time) => {
      node.hidden = time === null || time < from || time > to;
      node.style.left = `${graph.toDomXCoord(time)}px`;
    };
    this.placeLines = () => {
      for (const [name, node] of Object.entries(this.lines)) put(node, this.link.values[name]);
    };
    this.placeLines();
    for (const { node, time } of this.marks) put(node, time);
    this.zoomOut.hidden = !this.link.values.zoom;
  }

  /** Shows each series' value under the pointer, or else at the frame on show. */
  read() {
    const { hover, cursor } = this.link.values;
    const at = hover === null ? cursor : hover;
    this.placeLines();
    this.place.textContent = at === null ? "" : formatNumber(at, 6);
    this.chart.series.forEach(({ x, y, pen, thinned }, s) => {
      let index = nearestIndex(x, at);
      if (CHART_PENS[pen].stepPlot && index > 0 && x[index] > at + 1e-6) index -= 1;
      const far = pen === "dots" &&
        !(Math.abs(this.graph.toDomXCoord(x[index]) - this.graph.toDomXCoord(at)) < 8);
      const reading = this.chart.lanes[y[index]] || formatNumber(y[index]);
      const mark = thinned && Math.abs(x[index] - at) > 1e-6 ? "≈ " : "";
      this.readings[s].textContent = at === null || far ? "" : mark + reading;
    });
  }
}
