/* global ListingView, MapView, button, element, nearestIndex */
/* exported Player */

/** The time slider of a section, and the views that change with it. */
class Player {
  constructor(section, mapView, link) {
    this.mapView = mapView;
    this.link = link;
    let backdrop = { layers: [] };
    this.frames = section.film.map((still) => {
      backdrop = still.backdrop || backdrop;
      return { ...still.frame, below: [...backdrop.layers, ...section.map.layers] };
    });
    this.times = this.frames.map(({ time }) => time);
    this.events = this.frames.filter(({ event }) => event);
    this.name = element("output", "frame-name");
    this.caption = element("p", "caption");
    this.listings = element("div", "views frame");
    const { inset } = this.frames.find((frame) => frame.inset) || {};
    this.inset = inset && new MapView(inset, link);
    this.node = element("div", "player", this.controls(), this.caption);
    this.node.hidden = this.frames.length === 1 && this.frames[0].caption === section.conclusion;

    link.on("seek", (time) => this.goTo(nearestIndex(this.times, time)));
    link.on("pick", (row) => this.firstListing && this.firstListing.pick(row));
    const opening = this.events.find(({ alarming }) => alarming) || this.events[0];
    this.show(Math.max(this.frames.indexOf(opening), 0));
  }

  controls() {
    this.slider = Object.assign(element("input"), { type: "range", max: this.frames.length - 1 });
    this.slider.setAttribute("aria-label", "Time");
    this.slider.addEventListener("input", () => this.goTo(this.slider.valueAsNumber));
    this.playButton = button("Play", "Play or pause", () =>
      (this.playing ? this.pause() : this.play()));
    this.playButton.className = "play";
    this.earlier = button("‹ Event", "Previous event", () => this.goTo(this.eventBeside(-1)));
    this.later = button("Event ›", "Next event", () => this.goTo(this.eventBeside(1)));
    const controls = element("div", "controls", this.playButton,
      ...(this.events.length > 0 ? [this.earlier, this.later] : []), this.slider, this.name);
    controls.hidden = this.frames.length === 1;
    return controls;
  }

  /** The index of the next frame in that direction that has an event, or -1. */
  eventBeside(direction) {
    let index = this.index + direction;
    while (this.frames[index] && !this.frames[index].event) index += direction;
    return this.frames[index] ? index : -1;
  }

  goTo(index) {
    this.pause();
    this.show(index);
  }

  /** In the log's own time, but a long pause between two frames is cut short. */
  play() {
    if (this.index === this.frames.length - 1) this.show(0);
    this.playButton.textContent = "Pause";
    let time = this.times[this.index];
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      const gap = this.times[this.index + 1] - this.times[this.index];
      time += ((now - before) / 1000) * Math.max(1, gap / 0.25);
      before = now;
      const index = nearestIndex(this.times, time);
      if (index !== this.index) this.show(index);
      if (index === this.frames.length - 1) this.pause();
      else this.playing = requestAnimationFrame(advance);
    };
    this.playing = requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = null;
    this.playButton.textContent = "Play";
  }

  show(index) {
    const frame = this.frames[index];
    this.index = index;
    this.slider.value = index;
    this.slider.setAttribute("aria-valuetext", frame.name);
    this.name.textContent = frame.name;
    this.caption.textContent = frame.caption;
    this.caption.classList.toggle("alarming", frame.alarming);
    this.earlier.disabled = this.eventBeside(-1) < 0;
    this.later.disabled = this.eventBeside(1) < 0;

    const views = frame.listings.map((listing, number) => {
      const view = new ListingView(listing, (row) =>
        (number === 0 ? this.link.set("pick", row) : view.pick(row)));
      return view;
    });
    this.firstListing = views[0];
    this.listings.replaceChildren(...views.map(({ node }) => node));
    // The maps are about to be drawn anyway, so they need not hear of this.
    this.link.values.pick = views.length > 0 ? frame.listings[0].picked : null;
    this.mapView.show([...frame.below, ...frame.layers], frame);
    if (this.inset) this.inset.show(frame.inset ? frame.inset.layers : []);
    this.link.set("cursor", frame.time);
  }
}
