// A view in perspective that turns about a point, with y up.

const LENS = 1.6; // The focal length, as a share of the view's shorter side.
const FILLED = 0.9; // The share of the view that the whole fight takes.

const plus = (a, b, times = 1) => a.map((value, axis) => value + times * b[axis]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

// The quaternion need not have unit length.
function rotate([x, y, z, w], vector) {
  const axis = [x, y, z];
  const twist = plus(cross(axis, vector), vector, w);
  return plus(vector, cross(axis, twist), 2 / (dot(axis, axis) + w * w));
}

class SkyCamera {
  // At first it stands just far enough back to show these points, and a margin round them.
  constructor(points, margin) {
    this.reset();
    this.margin = margin;
    this.subjects = points.map((point) =>
      [this.right, this.up, this.back].map((axis) => dot(point, axis)),
    );
  }

  reset() {
    Object.assign(this, { center: [0, 0, 0], zoom: 1, yaw: 0.45, pitch: 0.55 });
    this.turn([0, 0]);
  }

  resize(size) {
    if (String(size) === String(this.size)) return;
    this.size = size;
    this.middle = size.map((length) => length / 2);
    this.focus = LENS * Math.min(...size);
    const retreat = (offset, axis) =>
      ((Math.abs(offset) + this.margin) * this.focus) / (FILLED * this.middle[axis]);
    this.fullRange = this.subjects.reduce(
      (range, [x, y, back]) => Math.max(range, back + retreat(x, 0), back + retreat(y, 1)),
      2 * retreat(0, 1),
    );
  }

  get range() {
    return this.fullRange / this.zoom;
  }

  turn([right, down]) {
    this.yaw -= right / 160;
    this.pitch = clamp(this.pitch + down / 160, -TAU / 4, TAU / 4);
    const [cos, sin] = [Math.cos(this.yaw), Math.sin(this.yaw)];
    const level = Math.cos(this.pitch);
    this.right = [cos, 0, -sin];
    this.back = [sin * level, Math.sin(this.pitch), cos * level];
    this.up = cross(this.back, this.right);
  }

  pan([right, down]) {
    const pixel = this.range / this.focus;
    this.center = plus(plus(this.center, this.right, -right * pixel), this.up, down * pixel);
  }

  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 1 / 20, 1000);
  }

  depth(point) {
    return this.range - dot(plus(point, this.center, -1), this.back);
  }

  // How far a point is in front of the nearest depth that is drawn.
  clearance(point) {
    return this.depth(point) - this.range / 20;
  }

  scaleAt(point) {
    return this.focus / this.depth(point);
  }

  project = (point) => {
    const offset = plus(point, this.center, -1);
    const scale = this.scaleAt(point);
    const [x, y] = this.middle;
    return [x + scale * dot(offset, this.right), y - scale * dot(offset, this.up)];
  };

  // Draws a line through points in space, without what lies behind the camera.
  line(painter, points, style) {
    let run = [];
    points.forEach((point, index) => {
      const previous = points[index - 1] ?? point;
      const [before, now] = [this.clearance(previous), this.clearance(point)];
      if (before > 0 !== now > 0) run.push(between(previous, point, before / (before - now)));
      if (now > 0) {
        run.push(point);
      } else {
        painter.trace(run.map(this.project));
        run = [];
      }
    });
    painter.line(run.map(this.project), style);
  }

  // Draws a flat face, unless part of it is behind the camera.
  face(painter, points, style) {
    if (points.every((point) => this.clearance(point) > 0)) {
      painter.polygon(points.map(this.project), style);
    }
  }
}
