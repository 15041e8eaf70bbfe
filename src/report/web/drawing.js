/* global COLOURS, RAMP, translucent */
/* exported coordinatesOf, drawLayer, drawPicked, drawRaster, drawSpot, nearestPoint */

const MAP_PENS = {
  line: { width: 2.25 },
  thin: { width: 1 },
  dashed: { width: 1.25, dash: [6, 5] },
  halo: { width: 9, opacity: 0.55 },
  area: { width: 1, closed: true },
  dots: { width: 8, apart: true },
  crosses: { width: 2.5, apart: true },
  rings: { width: 2.5, apart: true },
};

/** A trace's x and y, unpacked from its steps on first use. */
function coordinatesOf(trace) {
  if (!trace.xy) {
    trace.xy = trace.origin.map((origin, axis) => {
      let sum = 0;
      return Float64Array.from({ length: trace.steps.length / 2 }, (_, point) => {
        const step = trace.steps[2 * point + axis];
        sum += step;
        return step === null ? NaN : origin + sum / trace.scale;
      });
    });
  }
  return trace.xy;
}

function valueAt({ values }, point) {
  return values ? values[Math.min(point, values.length - 1)] : null;
}

/** Adds a trace to the paths that `pathAt` gives for its points. */
function addTrace(trace, pen, toScreen, pathAt) {
  const [xs, ys] = coordinatesOf(trace);
  let last = null;
  for (let point = 0; point < xs.length; point++) {
    const [x, y] = toScreen(xs[point], ys[point]);
    if (Number.isNaN(x + y)) {
      last = null;
      continue;
    }
    const path = pathAt(point);
    if (pen === "crosses") {
      for (const slope of [-5, 5]) {
        path.moveTo(x - 5, y - slope);
        path.lineTo(x + 5, y + slope);
      }
    } else if (pen === "rings") {
      path.moveTo(x + 7, y);
      path.arc(x, y, 7, 0, 2 * Math.PI);
    } else {
      if (pen === "dots" || !last) path.moveTo(x - 0.01, y);
      else if (path !== last.path) path.moveTo(last.x, last.y);
      path.lineTo(x, y);
    }
    last = { x, y, path };
  }
  if (MAP_PENS[pen].closed && last) last.path.closePath();
}

function stroke(context, path, colour, { width, dash = [] }) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.lineCap = dash.length > 0 ? "butt" : "round";
  context.lineJoin = "round";
  context.setLineDash(dash);
  context.stroke(path);
}

/** `shadeOf` turns a value into an index of RAMP. Dark shades are drawn last, so they show. */
function drawLayer(context, { colour, pen }, traces, toScreen, shadeOf) {
  const style = MAP_PENS[pen];
  if (colour === "by_value") {
    const paths = RAMP.map(() => new Path2D());
    for (const trace of traces) {
      addTrace(trace, pen, toScreen, (point) => paths[shadeOf(valueAt(trace, point))]);
    }
    paths.forEach((path, shade) => stroke(context, path, RAMP[shade], style));
    return;
  }
  const paths = traces.map((trace) => {
    const path = new Path2D();
    addTrace(trace, pen, toScreen, () => path);
    return path;
  });
  const isGround = colour === "pale";
  context.fillStyle = translucent(colour, isGround ? 1 : 0.45);
  if (style.closed) paths.forEach((path) => context.fill(path));
  const ink = isGround ? "#c9d0d9" : translucent(colour, style.opacity || 1);
  paths.forEach((path) => stroke(context, path, ink, style));
}

/** Draws a trace once more, larger and with a rim. */
function drawPicked(context, { colour, pen }, trace, toScreen, shadeOf) {
  const path = new Path2D();
  addTrace(trace, pen, toScreen, () => path);
  const { width } = MAP_PENS[pen];
  stroke(context, path, COLOURS.ink, { width: width + 4.5 });
  stroke(context, path, "white", { width: width + 2 });
  stroke(context, path, COLOURS[colour] || RAMP[shadeOf(valueAt(trace, 0))], { width });
}

function drawSpot(context, [x, y]) {
  const path = new Path2D();
  path.arc(x, y, 5, 0, 2 * Math.PI);
  stroke(context, path, "white", { width: 5 });
  stroke(context, path, COLOURS.ink, { width: 2 });
}

function rasterImage({ width, height, runs }) {
  const image = new ImageData(width, height);
  const colourOf = (cost) => {
    if (cost === 255) return [138, 148, 161, 70];
    return cost === 254 ? [28, 36, 48, 255] : [96, 116, 146, cost * 0.4];
  };
  for (let run = 0, cell = 0; run < runs.length; run += 2) {
    const colour = colourOf(runs[run]);
    for (const end = cell + runs[run + 1]; cell < end; cell++) image.data.set(colour, 4 * cell);
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function drawRaster(context, raster, toScreen) {
  raster.image = raster.image || rasterImage(raster);
  const [x, y] = toScreen(raster.x, raster.y);
  const cellSize = toScreen(raster.x + raster.resolution, raster.y)[0] - x;
  context.save();
  context.translate(x, y);
  context.scale(cellSize, -cellSize);
  context.rotate(raster.yaw);
  context.imageSmoothingEnabled = cellSize < 1;
  context.drawImage(raster.image, 0, 0);
  context.restore();
}

/** The point of a trace nearest to a place on the screen, and its line's distance from there. */
function nearestPoint(trace, pen, toScreen, [x, y]) {
  const [xs, ys] = coordinatesOf(trace);
  const joined = !MAP_PENS[pen].apart;
  let best = { distance: Infinity };
  for (let point = 0; point < xs.length; point++) {
    const before = joined && point > 0 ? point - 1 : point;
    const [ax, ay] = toScreen(xs[before], ys[before]);
    const [bx, by] = toScreen(xs[point], ys[point]);
    const [dx, dy] = [bx - ax, by - ay];
    const along = ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy) || 0;
    const share = Math.min(Math.max(along, 0), 1);
    const distance = Math.hypot(ax + share * dx - x, ay + share * dy - y);
    if (distance < best.distance) best = { distance, point: share < 0.5 ? before : point };
  }
  return { ...best, value: valueAt(trace, best.point) };
}
