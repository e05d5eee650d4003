// A view from above.

class MapCamera {
  constructor({ extent, yDown }, padding) {
    this.span = [0, 1].map((axis) => extent[1][axis] - extent[0][axis] + 2 * padding);
    this.ySign = yDown ? 1 : -1;
    this.reset();
  }

  reset() {
    this.center = [0, 0];
    this.zoom = 1;
  }

  resize(size) {
    this.size = size;
    this.middle = size.map((length) => length / 2);
  }

  get scale() {
    return this.zoom * Math.min(this.size[0] / this.span[0], this.size[1] / this.span[1]);
  }

  project = ([x, y]) => [
    this.middle[0] + (x - this.center[0]) * this.scale,
    this.middle[1] + (y - this.center[1]) * this.scale * this.ySign,
  ];

  // The lowest and the highest corner of what is in view.
  corners() {
    const reach = this.middle.map((length) => length / this.scale);
    return [-1, 1].map((sign) => this.center.map((at, axis) => at + sign * reach[axis]));
  }

  pan([right, down]) {
    const [x, y] = this.center;
    this.center = [x - right / this.scale, y - (down * this.ySign) / this.scale];
  }

  zoomBy(factor, about = this.middle) {
    const offset = about.map((at, axis) => at - this.middle[axis]);
    this.pan(offset.map((length) => -length));
    this.zoom = clamp(this.zoom * factor, 1 / 100, 1000);
    this.pan(offset);
  }

  // Points on the screen along an arc in the world.
  arc(center, heading, width, radius) {
    const sides = Math.ceil(width * 16) + 1;
    const angles = range(sides + 1).map((side) => heading + width * (side / sides - 0.5));
    return angles.map((angle) => this.project(polar(center, angle, radius)));
  }

  sector(center, heading, width, radius) {
    const arc = this.arc(center, heading, width, radius);
    return width < TAU - 1e-2 ? [this.project(center), ...arc] : arc;
  }
}
