/* exported element, button, formatNumber, formatTick, nearestIndex, whenSized, extentOf */

/** Children that are strings become text, never markup. Absent ones are skipped. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function button(text, purpose, onClick) {
  const node = element("button", "", text);
  node.title = purpose;
  node.setAttribute("aria-label", purpose);
  node.addEventListener("click", onClick);
  return node;
}

function formatNumber(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size >= 1e8 || (size > 0 && size < 1e-4) ? rounded.toExponential() : String(rounded);
}

/** A tick's label, without the rounding error of its position. */
function formatTick(value, [low, high]) {
  return formatNumber(Math.abs(value) < (high - low) * 1e-9 ? 0 : value, 12);
}

/** The index of the number nearest to `value` in a sorted list. */
function nearestIndex(numbers, value) {
  let low = 0;
  let high = numbers.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= value) low = middle;
    else high = middle;
  }
  return value - numbers[low] <= numbers[high] - value ? low : high;
}

/** The lowest and highest finite number in some lists, or null. */
function extentOf(lists) {
  let low = Infinity;
  let high = -Infinity;
  for (const list of lists) {
    for (const value of list) {
      if (!Number.isFinite(value)) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return low <= high ? [low, high] : null;
}

/** Calls `draw` once `node` has a size, and whenever that changes. */
function whenSized(node, draw) {
  new ResizeObserver(() => {
    if (node.clientWidth > 0) draw();
  }).observe(node);
}
