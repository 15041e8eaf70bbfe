/* global COLOURS, element, formatNumber, legendKey */
/* exported ListingView */

const BAR_COLOURS = ["red", "sky", "blue", "orange", "green", "purple", "grey", "ink"];

/** Long text wraps, so that it does not push the numbers out of sight. */
function wrappingOf(texts) {
  const long = texts.filter((text) => text && text.length > 30);
  if (long.some((text) => text.split(" ").length > 5)) return "prose";
  return long.length > 0 ? "long" : "";
}

/** A table, perhaps with stacked bars, and the notes of its picked row. */
class ListingView {
  /** `onPick` is given the index of a row that the reader picks. */
  constructor(listing, onPick) {
    this.listing = listing;
    this.columns = listing.columns
      .map((column, index) => ({ ...column, index }))
      .filter(({ index }) => listing.rows.some(({ cells }) => cells[index]));
    for (const column of this.columns) {
      const texts = listing.rows.map(({ cells }) => cells[column.index]);
      column.style = column.right ? "right" : wrappingOf(texts);
    }
    const wide = this.columns.length > 6 || this.columns.some(({ style }) => style === "prose");
    this.longestBar = Math.max(...listing.rows.map(({ bars = [] }) =>
      bars.reduce((sum, bar) => sum + Math.max(bar, 0), 0)));
    this.rows = listing.rows.map((row, index) => this.row(row, () => onPick(index)));
    this.notes = element("div", "row-notes");
    const hasHeadings = this.columns.some(({ heading }) => heading);
    const keys = listing.barNames.map((name, bar) =>
      legendKey({ name, colour: BAR_COLOURS[bar % BAR_COLOURS.length], pen: "bar" }));
    this.node = element("figure", wide ? "listing wide" : "listing",
      element("figcaption", "", element("h3", "", listing.title), ...keys),
      this.notes,
      element("div", "scroller", element("table", "",
        hasHeadings && element("thead", "", this.line("th", ({ heading }) => heading, "")),
        element("tbody", "", ...this.rows))),
      listing.footnote && element("p", "footnote", listing.footnote));
    this.pick(listing.picked);
  }

  line(tag, textOf, bars) {
    const line = element("tr");
    for (const column of this.columns) {
      line.append(element(tag, column.style, textOf(column)));
      if (this.longestBar > 0 && column.index === this.listing.barsAfter) {
        line.append(element(tag, "bars", bars));
      }
    }
    return line;
  }

  row({ cells, bars = [], notes, span }, pick) {
    const pieces = bars.map((length, bar) => {
      const piece = element("i");
      piece.style.width = `${(100 * Math.max(length, 0)) / this.longestBar}%`;
      piece.style.background = COLOURS[BAR_COLOURS[bar % BAR_COLOURS.length]];
      piece.title = `${this.listing.barNames[bar]}: ${formatNumber(length)}`;
      return piece;
    });
    const line = this.line("td", ({ index }) => cells[index], element("div", "stack", ...pieces));
    if (notes || span) {
      line.tabIndex = 0;
      line.addEventListener("click", pick);
      line.addEventListener("keydown", (event) => event.key === "Enter" && pick());
    }
    return line;
  }

  pick(picked) {
    this.rows.forEach((line, index) => line.classList.toggle("picked", index === picked));
    const { notes = [] } = this.listing.rows[picked] || {};
    this.notes.replaceChildren(...notes.map((note) => element("p", "", note)));
  }
}
