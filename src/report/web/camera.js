/* exported Camera */

/** Which part of a plane is in sight. Pairs are [x, y], and a box is a pair of [low, high]. */
class Camera {
  constructor(equalScales) {
    this.equalScales = equalScales;
    this.size = [1, 1]; // pixels
    this.centre = [0, 0];
    this.unitsPerPixel = [1, 1];
    this.steered = false; // by the reader, whose choice then holds
  }

  get box() {
    return this.centre.map((centre, axis) => {
      const half = (this.size[axis] * this.unitsPerPixel[axis]) / 2;
      return [centre - half, centre + half];
    });
  }

  scalesFor(box) {
    const scales = box.map(([low, high], axis) => (1.14 * (high - low)) / this.size[axis]);
    const fallback = 2 / Math.min(...this.size);
    return scales.map((scale) => (this.equalScales ? Math.max(...scales) : scale) || fallback);
  }

  fit(box) {
    this.centre = box.map(([low, high]) => (low + high) / 2);
    this.unitsPerPixel = this.scalesFor(box);
  }

  /** Fits `box` anew only if it has left the sight or shrunk a lot, so that a film plays calmly. */
  keepInSight(box) {
    const cut = this.box.some(([low, high], axis) => box[axis][0] < low || high < box[axis][1]);
    const small = this.scalesFor(box).some((scale, axis) => scale < this.unitsPerPixel[axis] / 2);
    if (!this.steered && (cut || small)) this.fit(box);
  }

  moveBy(offset) {
    this.centre = this.centre.map((centre, axis) => centre + offset[axis]);
  }

  drag([right, down]) {
    this.steered = true;
    this.moveBy([-right * this.unitsPerPixel[0], down * this.unitsPerPixel[1]]);
  }

  zoom(factor, fixed = this.centre) {
    // Beyond this, neighbouring pixels would be the same number.
    const finest = 1e-12 * Math.max(1, ...this.centre.map(Math.abs));
    if (factor > 1 && Math.min(...this.unitsPerPixel) / factor < finest) return;
    this.steered = true;
    this.centre = this.centre.map((centre, axis) => fixed[axis] + (centre - fixed[axis]) / factor);
    this.unitsPerPixel = this.unitsPerPixel.map((scale) => scale / factor);
  }
}
