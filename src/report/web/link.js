/* exported Link */

/**
 * What the views of a section have in common. Each value is kept for views that come later.
 *   zoom    the range of time on show, or null for all
 *   hover   the time under the pointer, or null
 *   cursor  the time of the frame on show
 *   seek    a time to which the reader wants to go
 *   pick    the picked row of the frame's first listing, or null
 */
class Link {
  constructor(timeLabel, fullRange) {
    this.timeLabel = timeLabel;
    this.fullRange = fullRange;
    this.values = { zoom: null, hover: null, cursor: null, seek: null, pick: null };
    this.listeners = [];
  }

  on(name, listener) {
    this.listeners.push({ name, listener });
  }

  set(name, value) {
    this.values[name] = value;
    for (const entry of this.listeners) {
      if (entry.name === name) entry.listener(value);
    }
  }
}
