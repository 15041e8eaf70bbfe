/* global element, formatNumber */
/* exported COLOURS, RAMP, translucent, legendKey, rampKey */

const COLOURS = {
  blue: "#0072b2",
  orange: "#e69f00",
  green: "#009e73",
  purple: "#cc79a7",
  sky: "#56b4e9",
  red: "#d55e00",
  ink: "#1c2430",
  grey: "#8a94a1",
  pale: "#e4e8ed",
};

/** Viridis from light to dark, without the yellow that is lost on white. */
const RAMP = (() => {
  const stops = [[189, 223, 38], [68, 191, 112], [33, 145, 140], [53, 95, 141], [68, 1, 84]];
  const shades = 32;
  return Array.from({ length: shades }, (_, shade) => {
    const place = (shade / (shades - 1)) * (stops.length - 1);
    const stop = Math.min(Math.floor(place), stops.length - 2);
    const mix = (from, channel) => from + (place - stop) * (stops[stop + 1][channel] - from);
    return `rgb(${stops[stop].map(mix).map(Math.round)})`;
  });
})();

function translucent(colour, opacity) {
  return COLOURS[colour] + Math.round(255 * opacity).toString(16).padStart(2, "0");
}

function legendKey({ name, colour, pen }, ...more) {
  const swatch = element("i", `swatch ${pen}`);
  swatch.style.color = COLOURS[colour] || RAMP[RAMP.length / 2];
  return element("span", "key", swatch, element("span", "name", name), ...more);
}

function rampKey(label, [low, high], darkIsLow) {
  const ramp = element("i", "ramp");
  ramp.style.background = `linear-gradient(to ${darkIsLow ? "left" : "right"}, ${RAMP})`;
  const end = (value) => element("b", "", formatNumber(value));
  return element("span", "key", element("span", "name", label), end(low), ramp, end(high));
}
