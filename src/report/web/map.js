/* global AXES, Camera, Dygraph, RAMP, button, coordinatesOf, drawLayer, drawPicked, drawRaster,
   drawSpot, element, extentOf, formatNumber, formatTick, legendKey, nearestIndex, nearestPoint,
   rampKey, whenSized, X_LABEL_WIDTH */
/* exported MapView */

function tracesOf(layers) {
  return layers.flatMap(({ traces }) => traces);
}

function boxAround(layers) {
  const traces = tracesOf(layers).map(coordinatesOf);
  const box = [0, 1].map((axis) => extentOf(traces.map((xy) => xy[axis])));
  return box[0] && box[1] && box;
}

/** Things in a plane, on axes from dygraphs. Drag moves it, and the wheel or its buttons zoom. */
class MapView {
  constructor(map, link) {
    this.map = map;
    this.link = link;
    this.camera = new Camera(map.equalScales);
    this.plot = element("div", "plot");
    this.plot.tabIndex = 0;
    this.tip = element("div", "tip");
    this.tip.hidden = true;
    this.legend = element("div", "legend");
    this.node = element("figure", "map",
      element("figcaption", "", element("h3", "", map.title), this.tools()),
      element("div", "y-label", map.yLabel),
      element("div", "area", this.plot, this.tip),
      element("div", "x-label", map.xLabel),
      this.legend);
    this.show(map.layers);
    whenSized(this.plot, () => this.resize());
  }

  tools() {
    const tool = (text, purpose, act) => button(text, purpose, () => {
      act();
      this.draw();
    });
    const overview = () => {
      this.camera.fit(boxAround(this.layers) || this.subject);
      this.camera.steered = true;
      this.follows = false;
    };
    return element("span", "tools",
      tool("+", "Zoom in", () => this.camera.zoom(1.6)),
      tool("−", "Zoom out", () => this.camera.zoom(1 / 1.6)),
      tool("All", "Show everything", overview),
      tool("Reset", "Go back to the first view", () => this.reset()));
  }

  reset() {
    this.follows = true;
    this.camera.steered = false;
    this.camera.fit(this.subject);
  }

  /** Replaces the layers. The camera moves as far as `anchor` has, and keeps `sight` around it. */
  show(layers, { anchor, sight } = {}) {
    this.layers = layers;
    const framed = layers.filter(({ role }) => role !== "context")
      .map((layer) => ({ traces: this.visibleTraces(layer) }));
    this.subject = boxAround(framed) || boxAround(layers) || [[0, 1], [0, 1]];
    if (sight) {
      this.subject = anchor.map((at, axis) =>
        extentOf([this.subject[axis], [at - sight, at + sight]]));
    }
    if (this.follows && this.anchor) {
      this.camera.moveBy(anchor.map((now, axis) => now - this.anchor[axis]));
    }
    this.anchor = anchor;
    this.camera.keepInSight(this.subject);

    const coloured = layers.filter(({ colour }) => colour === "by_value");
    this.range = extentOf(tracesOf(coloured).map(({ values }) => values || []));
    this.legend.replaceChildren(
      this.range ? rampKey(this.map.valueLabel, this.range, this.map.darkIsLow) : "",
      ...layers.filter(({ name }) => name).map((layer) => legendKey(layer)));
    this.draw();
  }

  resize() {
    if (this.graph) this.graph.resize();
    else this.start();
    const { w, h } = this.graph.getArea();
    this.camera.size = [w, h];
    if (!this.camera.steered) this.reset();
    this.draw();
  }

  start() {
    const axis = (index, pixelsPerLabel, axisLabelWidth) => ({
      pixelsPerLabel,
      axisLabelWidth,
      axisLabelFormatter: (value) => formatTick(value, this.camera.box[index]),
    });
    const farFromOrigin = Math.abs(this.subject[1][0]) > 5000;
    this.graph = new Dygraph(this.plot, [[0, null]], {
      ...AXES,
      labels: ["x", "y"],
      valueRange: [0, 1],
      interactionModel: {},
      gridLineColor: "rgba(28, 36, 48, 0.15)",
      axes: {
        x: axis(0, 45, X_LABEL_WIDTH),
        y: axis(1, this.map.equalScales ? 45 : 30, farFromOrigin ? 52 : 36),
      },
      underlayCallback: (context, area) => this.paint(context, area),
    });
    this.listen();
  }

  draw() {
    const [dateWindow, valueRange] = this.camera.box;
    if (this.graph) this.graph.updateOptions({ dateWindow, valueRange });
  }

  visibleTraces({ role, traces }) {
    return traces.filter(({ row }) => role !== "when_picked" || row === this.link.values.pick);
  }

  paint(context, area) {
    const [[left], [, top]] = this.camera.box;
    const [perX, perY] = this.camera.unitsPerPixel;
    const toScreen = (x, y) => [area.x + (x - left) / perX, area.y + (top - y) / perY];
    const [low, high] = this.range || [0, 0];
    const shadeOf = (value) => {
      const share = Math.min(Math.max((value - low) / (high - low), 0), 1);
      if (Number.isNaN(share)) return RAMP.length / 2;
      return Math.round((this.map.darkIsLow ? 1 - share : share) * (RAMP.length - 1));
    };
    this.toScreen = toScreen;
    context.save();
    if (this.map.raster) drawRaster(context, this.map.raster, toScreen);
    for (const layer of this.layers) {
      drawLayer(context, layer, this.visibleTraces(layer), toScreen, shadeOf);
      const picked = layer.traces.filter(({ row }) => row === this.link.values.pick);
      if (layer.role === "when_picked") continue;
      for (const trace of picked) drawPicked(context, layer, trace, toScreen, shadeOf);
    }
    const time = this.link.values.hover;
    for (const trace of time === null ? [] : this.timedTraces()) {
      const point = nearestIndex(trace.times, time);
      drawSpot(context, toScreen(...coordinatesOf(trace).map((axis) => axis[point])));
    }
    context.restore();
  }

  timedTraces() {
    return tracesOf(this.layers).filter(({ times }) => times);
  }

  /** What is worth telling of near a place on the screen, or null. Upper layers win. */
  find(place) {
    let found = null;
    let reach = 12;
    for (const layer of this.layers) {
      for (const trace of this.visibleTraces(layer)) {
        if (!trace.label && !trace.values && !trace.times) continue;
        const nearest = nearestPoint(trace, layer.pen, this.toScreen, place);
        const distance = nearest.distance - (layer.pen === "crosses" ? 4 : 0);
        if (distance > reach) continue;
        reach = distance;
        found = { ...nearest, trace, time: trace.times ? trace.times[nearest.point] : null };
      }
    }
    return found;
  }

  hover(place) {
    const found = place && this.find(place);
    const time = found ? found.time : null;
    if (time !== this.link.values.hover) this.link.set("hover", time);
    this.tip.hidden = !found;
    if (!found) return;
    const [x, y] = coordinatesOf(found.trace).map((axis) => formatNumber(axis[found.point], 7));
    const lines = [
      found.trace.label,
      found.value !== null && `${this.map.valueLabel}: ${formatNumber(found.value)}`,
      time !== null && `${this.link.timeLabel}: ${formatNumber(time, 6)}`,
      `${this.map.xLabel}: ${x}, ${this.map.yLabel}: ${y}`,
    ];
    this.tip.replaceChildren(...lines.filter(Boolean).map((line) => element("div", "", line)));
    const room = this.plot.clientWidth - this.tip.offsetWidth;
    this.tip.style.left = `${Math.max(0, Math.min(place[0] + 12, room))}px`;
    this.tip.style.top = `${place[1] + 16}px`;
  }

  listen() {
    const on = (type, listener) => this.plot.addEventListener(type, listener);
    const placeOf = (event) => this.graph.eventToDomCoords(event);
    let grip = null;
    on("pointerdown", (event) => {
      grip = { place: placeOf(event), moved: false };
      this.plot.setPointerCapture(event.pointerId);
    });
    on("pointermove", (event) => {
      const place = placeOf(event);
      this.hover(grip ? null : place);
      const offset = grip && place.map((now, axis) => now - grip.place[axis]);
      if (!grip || (!grip.moved && Math.hypot(...offset) < 4)) return;
      grip = { place, moved: true };
      this.camera.drag(offset);
      this.draw();
    });
    on("pointerup", (event) => {
      const found = grip && !grip.moved && this.find(placeOf(event));
      if (found && "row" in found.trace) this.link.set("pick", found.trace.row);
      else if (found && found.time !== null) this.link.set("seek", found.time);
      grip = null;
    });
    on("pointercancel", () => (grip = null));
    on("pointerleave", () => this.hover(null));
    on("wheel", (event) => {
      // Until the map is clicked, the wheel scrolls the page past it.
      if (!event.ctrlKey && document.activeElement !== this.plot) return;
      event.preventDefault();
      const fixed = this.graph.toDataCoords(...placeOf(event));
      this.camera.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, fixed);
      this.draw();
    });
    this.link.on("pick", () => this.draw());
    this.link.on("hover", () => {
      if (this.timedTraces().length > 0) this.draw();
    });
  }
}
