// The ground and its obstacles.

const BLOCKS_SIGHT = 1;
const GONE = -1; // In place of what an obstacle blocks, while the world does not have it.

class Terrain {
  constructor(recording, camera) {
    Object.assign(this, { recording, camera, picture: new Painter(), obstacles: [] });
    const rings = recording.columns["outlines.ring"];
    for (let index = 0, first = 0; index < rings.length; index++) {
      const [size, blocks, isHole] = rings.vector(index);
      if (!isHole) {
        const [low, high] = [Infinity, -Infinity].map((limit) => [limit, limit]);
        this.obstacles.push({ blocks, firstBlocks: blocks, rings: [], low, high });
      }
      const { rings: own, low, high } = this.obstacles.at(-1);
      own.push(recording.points("outlines.point", first, size));
      for (const point of own.at(-1)) {
        point.forEach((at, axis) => {
          low[axis] = Math.min(low[axis], at);
          high[axis] = Math.max(high[axis], at);
        });
      }
      first += size;
    }
    this.regions = [];
    const regions = recording.columns["terrain.ring"];
    for (let index = 0, first = 0; index < regions.length; index++) {
      const [size, color, since, until] = regions.vector(index);
      const ring = recording.points("terrain.point", first, size);
      this.regions.push({ ring, fill: `#${color.toString(16).padStart(6, "0")}`, since, until });
      first += size;
    }
    this.changes = recording.table("changes");
    this.changesMade = 0;
  }

  // Makes the world what it was at a tick.
  seek(tick) {
    const { changes, obstacles, recording } = this;
    const due = countUntil(changes, tick);
    if (due < this.changesMade) {
      for (const obstacle of obstacles) obstacle.blocks = obstacle.firstBlocks;
      this.changesMade = 0;
    }
    for (const { obstacle, blocks } of changes.slice(this.changesMade, due)) {
      obstacles[obstacle].blocks = blocks;
    }
    this.changesMade = due;
    this.laid = this.regions.filter(({ since, until }) => since <= tick && tick <= until);
    this.bounds = latestAt(recording.bounds, tick).corners;
  }

  within([low, high]) {
    const overlaps = (obstacle) =>
      [0, 1].every((axis) => obstacle.low[axis] <= high[axis] && obstacle.high[axis] >= low[axis]);
    return this.obstacles.filter((obstacle) => obstacle.blocks !== GONE && overlaps(obstacle));
  }

  get gridSpacing() {
    return roundUp(50 / this.camera.scale);
  }

  drawGround(painter) {
    const { camera, recording } = this;
    const [width, height] = painter.size;
    const [low, high] = camera.corners();
    painter.box(0, 0, width, height, { fill: shade(recording.palette.ground, -0.07) });
    const [[left, top], [right, bottom]] = (this.bounds ?? [low, high]).map(camera.project);
    painter.box(left, top, right - left, bottom - top, { fill: recording.palette.ground });
    // Neighbours of one colour are filled together, so that they show no seams.
    const { context } = painter;
    context.save();
    context.clip(new Path2D(`M${left} ${top}H${right}V${bottom}H${left}Z`));
    this.laid.forEach(({ ring, fill }, index) => {
      painter.trace(ring.map(camera.project));
      if (this.laid[index + 1]?.fill !== fill) painter.finish({ fill, rule: "nonzero" });
    });
    context.restore();

    const pixels = this.gridSpacing * camera.scale;
    const [x, y] = camera.project([0, 0]).map((at) => at % pixels);
    for (let at = x; at < width; at += pixels) painter.trace([[at, 0], [at, height]]);
    for (let at = y; at < height; at += pixels) painter.trace([[0, at], [width, at]]);
    painter.finish({ stroke: recording.palette.ink, alpha: 0.045 });
  }

  drawRuler(painter) {
    const pixels = this.gridSpacing * this.camera.scale;
    const [x, y] = [14, painter.size[1] - 12];
    const ruler = [[x, y - 4], [x, y], [x + pixels, y], [x + pixels, y - 4]];
    painter.line(ruler, { stroke: "white", width: 3 });
    painter.line(ruler, { stroke: COLORS.route });
    painter.label(String(+this.gridSpacing.toPrecision(1)), [x + pixels / 2, y - 9], COLORS.route);
  }

  // They are painted again only when the camera has moved or the world has changed.
  drawObstacles(painter) {
    const { camera, picture } = this;
    const view = String([camera.center, camera.scale, painter.size, devicePixelRatio, this.changesMade]);
    if (view !== this.view) {
      this.view = view;
      picture.clear(painter.size);
      for (const { rings, blocks } of this.within(camera.corners())) {
        const [fill, stroke] = this.recording.palette.obstacles[blocks];
        const outline = rings.map((ring) => ring.map(camera.project));
        picture.rings(outline, { fill, stroke, dash: blocks ? [] : DOTTED });
      }
    }
    painter.layer(picture);
  }

  // Rubs out what lies behind obstacles, as seen from `eye`, up to `reach` away.
  eraseShadows(painter, eye, reach) {
    const near = this.within([-reach, reach].map((offset) => eye.map((at) => at + offset)));
    const bearing = ([x, y]) => Math.atan2(y - eye[1], x - eye[0]);
    const beyond = (point, angle) => polar(point, angle, 2 * reach);
    for (const ring of near.flatMap(({ blocks, rings }) => (blocks & BLOCKS_SIGHT ? rings : []))) {
      ring.forEach((end, index) => {
        const start = ring.at(index - 1);
        const from = bearing(start);
        const turn = ((bearing(end) - from + 1.5 * TAU) % TAU) - TAU / 2;
        const middle = beyond(between(start, end, 0.5), from + turn / 2);
        const shadow = [start, beyond(start, from), middle, beyond(end, from + turn), end];
        // All wind the same way, so that one fill joins them without seams.
        painter.trace((turn < 0 ? shadow.reverse() : shadow).map(this.camera.project));
      });
    }
    Object.assign(painter.context, { globalCompositeOperation: "destination-out", globalAlpha: 1 });
    painter.context.fill();
  }
}
