// A dogfight, in three dimensions.

const SMALLEST_SHIP = 8; // Pixels of radius. From far away, ships are drawn larger than life.
const MOST_ROCKS = 1500; // The rest, which look the smallest, are left out of a view.
const MOST_GUIDES = 24; // With more ships, only the selected one shows its orbit and cone.
const ROCK = "#b9b2a4";
const SUN = [0.35, 0.85, 0.4];

// Faces, as [right, up, back] in ship radii.
const [NOSE, TAIL] = [[0, 0, -1.4], [0, 0, 0.6]];
const DART = [[1, -0.1, 0.9], [-1, -0.1, 0.9], [0, 0.6, 0.9]].map((tip) => [NOSE, tip, TAIL]);
const CUBE = [0, 1, 2].flatMap((axis) =>
  [1, -1].map((side) => {
    const turned = (vector) => range(3).map((index) => vector[(index + 3 - axis) % 3]);
    const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map((rest) => turned([side, ...rest]));
    return { normal: turned([side, 0, 0]), corners };
  }),
);
const CARGO = CUBE.map(({ corners }) => corners.map(([x, y, z]) => [0.5 * x, 0.45 * y, 0.9 * z]));

const ring = (sides) => range(sides + 1).map((side) => polar([0, 0], (side * TAU) / sides, 1));

class Scene {
  constructor(recording, painter) {
    Object.assign(this, { recording, painter });
    const { extent } = recording;
    this.rocks = recording.table("rocks").map(({ center, half_extents: half, ...rest }, row) => (
      { ...rest, row, start: center, half, size: Math.hypot(...half) }
    ));
    const radii = recording.units.map((unit) => recording.setting("units.radius", unit));
    const margin = 4 * radii.reduce((a, b) => Math.max(a, b), 0);
    this.reach = distance(...extent) / 2 + margin || 100;
    this.floor = extent[0][1] - this.reach / 8;
    const flew = recording.units.filter((unit) => recording.setting("units.since", unit) >= 0);
    const moments = range(41).map((step) => recording.at((step * recording.lastTick) / 40));
    const visited = moments.flatMap((moment) => flew.map((unit) => moment.position(unit)));
    this.camera = new SkyCamera(visited, margin || 100);
  }

  explain(moment, unit) {
    return new ShipReasons(this, moment, unit);
  }

  role(unit) {
    return this.recording.labels["roster.role"][this.recording.setting("units.role", unit)];
  }

  // The roles of orbit pilots are named for what they hunt.
  isOrbiting(moment, unit) {
    const isPilot = ["player", "freighter"].includes(this.role(unit));
    return isPilot && moment.number("units.target", unit) >= 0;
  }

  radius(moment, unit) {
    const scale = this.camera.scaleAt(moment.position(unit));
    return Math.max(this.recording.setting("units.radius", unit) * scale, SMALLEST_SHIP);
  }

  // A function from a ship's own frame to the world's.
  frame(moment, unit, scale) {
    const position = moment.position(unit);
    const orientation = moment.vector("units.orientation", unit);
    return (point) => plus(position, rotate(orientation, point), scale);
  }

  drawFloor() {
    const { painter, camera, floor, recording } = this;
    painter.box(0, 0, ...painter.size, { fill: recording.palette.ground });
    const spacing = roundUp(this.reach / 8);
    const count = Math.ceil(this.reach / spacing);
    const [edge, style] = [count * spacing, { stroke: recording.palette.ink, alpha: 0.08 }];
    for (const at of range(2 * count + 1).map((line) => line * spacing - edge)) {
      camera.line(painter, [[at, floor, -edge], [at, floor, edge]], style);
      camera.line(painter, [[-edge, floor, at], [edge, floor, at]], style);
    }
    const corner = [30, painter.size[1] - 30];
    [..."xyz"].forEach((name, axis) => {
      const tip = (length) => plus(corner, [camera.right[axis], -camera.up[axis]], length);
      painter.line([corner, tip(15)], { stroke: COLORS.wreck, width: 1.5 });
      painter.label(name, tip(22), COLORS.route);
    });
    painter.label(`grid ${+spacing.toPrecision(1)}`, plus(corner, [64, 14]), COLORS.route);
  }

  drawRoute(unit) {
    const { recording } = this;
    const setting = (name) => recording.setting(`units.${name}`, unit);
    const [first, count] = [setting("first_waypoint"), setting("waypoint_count")];
    const route = recording.points("waypoints.point", first, count);
    const closed = setting("loops") ? [...route, ...route.slice(0, 1)] : route;
    const stroke = recording.color(unit);
    this.camera.line(this.painter, closed, { stroke, dash: DOTTED, width: 1.4, alpha: 0.6 });
    for (const point of route.filter((each) => this.camera.clearance(each) > 0)) {
      this.painter.diamond(this.camera.project(point), 3.5, { fill: "white", stroke });
    }
  }

  drawOrbit(moment, unit, isSelected) {
    const setting = (name) => this.recording.setting(`units.orbit_${name}`, unit);
    const target = moment.position(moment.number("units.target", unit));
    const center = plus(target, [0, setting("height"), 0]);
    const orbit = ring(72).map(([x, z]) => plus(center, [x, 0, z], setting("radius")));
    const style = isSelected ? { width: 1.8, alpha: 0.85 } : { alpha: 0.22 };
    this.camera.line(this.painter, orbit, { ...style, stroke: this.recording.color(unit) });
  }

  drawFireCone(moment, unit, isSelected) {
    const { recording, painter, camera } = this;
    const place = this.frame(moment, unit, recording.setting("units.gun_range", unit));
    const angle = recording.setting("rules.fire_angle");
    const [aside, ahead] = [Math.sin(angle), Math.cos(angle)];
    const rim = ring(28).map(([x, y]) => place([aside * x, aside * y, -ahead]));
    const strength = (isSelected ? 2.5 : 1) * (moment.number("units.fire", unit) ? 2 : 1);
    for (let side = 1; side < rim.length; side++) {
      const face = [moment.position(unit), rim[side - 1], rim[side]];
      camera.face(painter, face, { fill: COLORS.sight, alpha: 0.025 * strength });
    }
    camera.line(painter, rim, { stroke: COLORS.sight, alpha: 0.18 * strength });
  }

  drawGuides(moment, unit, isSelected) {
    const { recording, painter, camera } = this;
    const [position, stroke] = [moment.position(unit), recording.color(unit)];
    const below = position.with(1, this.floor);
    camera.line(painter, [position, below], { stroke, alpha: 0.2 });
    const shadow = ring(12).map(([x, z]) => plus(below, [x, 0, z], camera.range / 300));
    camera.face(painter, shadow, { fill: stroke, alpha: 0.25 });
    this.drawRoute(unit);
    if (this.isOrbiting(moment, unit)) this.drawOrbit(moment, unit, isSelected);
    if (this.role(unit) === "fighter") this.drawChase(moment, unit);
    else if (recording.setting("units.gun_range", unit)) this.drawFireCone(moment, unit, isSelected);
  }

  // A line toward its target, which is solid while the target has it as its threat.
  drawChase(moment, unit) {
    const target = moment.number("units.target", unit);
    if (target < 0) return;
    const line = [moment.position(unit), moment.position(target)];
    const isOnTail = moment.number("units.threat", target) === unit;
    const style = isOnTail ? { alpha: 0.7 } : { alpha: 0.4, dash: DOTTED };
    this.camera.line(this.painter, line, { ...style, stroke: this.recording.color(unit) });
  }

  drawRock({ center, half, orientation }, isDodged) {
    const { painter, camera } = this;
    const eye = plus(camera.center, camera.back, camera.range);
    const corner = (signs) => half.map((size, axis) => signs[axis] * size);
    for (const side of CUBE) {
      const normal = rotate(orientation, side.normal);
      const face = side.corners.map((signs) => plus(center, rotate(orientation, corner(signs))));
      if (dot(normal, plus(eye, face[0], -1)) <= 0) continue;
      const fill = shade(isDodged ? COLORS.safety : ROCK, 0.55 * dot(normal, SUN) - 0.05);
      camera.face(painter, face, { fill, stroke: "#7d776b60", width: 0.7, alpha: 0.7 });
    }
  }

  drawShip(moment, unit) {
    const { recording, painter, camera } = this;
    const [position, color] = [moment.position(unit), recording.color(unit)];
    if (!moment.isAlive(unit)) {
      return painter.cross(camera.project(position), 4, { stroke: color, width: 2, alpha: 0.6 });
    }
    const isFighter =
      recording.setting("units.gun_range", unit) > 0 ||
      unit === recording.setting("rules.player") ||
      !["none", "routed", "trailer"].includes(this.role(unit));
    const place = this.frame(moment, unit, this.radius(moment, unit) / camera.scaleAt(position));
    const depth = (face) => face.reduce((sum, point) => sum + camera.depth(point), 0);
    const faces = (isFighter ? DART : CARGO).map((face) => face.map(place));
    for (const face of faces.sort((a, b) => depth(b) - depth(a))) {
      const normal = cross(plus(face[1], face[0], -1), plus(face[2], face[0], -1));
      const light = Math.abs(dot(normal, SUN)) / Math.hypot(...normal);
      const fill = shade(color, 0.5 * light - 0.25);
      camera.face(painter, face, { fill, stroke: shade(color, -0.5), width: 0.7 });
    }
  }

  // Rocks and ships, from the farthest to the nearest.
  drawBodies(moment, ships, dodged) {
    const { camera } = this;
    const rocks = this.rocks
      .filter((rock) => camera.clearance(rock.center) > 0)
      .map((rock) => ({ rock, depth: camera.depth(rock.center) }))
      .sort((a, b) => b.rock.size / b.depth - a.rock.size / a.depth)
      .slice(0, MOST_ROCKS);
    const units = ships.map((unit) => ({ unit, depth: camera.depth(moment.position(unit)) }));
    for (const { rock, unit } of [...rocks, ...units].sort((a, b) => b.depth - a.depth)) {
      if (rock) this.drawRock(rock, rock.row === dodged);
      else this.drawShip(moment, unit);
    }
  }

  drawGunfire(moment) {
    const { recording, painter, camera } = this;
    for (let row = 0; row < recording.columns["bullets.owner"].length; row++) {
      const owner = recording.setting("bullets.owner", row);
      const speed = recording.setting("units.bullet_speed", owner);
      const streak = moment.streak("bullets.position", row, speed);
      if (streak) camera.line(painter, streak, { stroke: recording.color(owner), width: 1.8 });
    }
    for (const { mark, position, age } of moment.recentEvents(0.7)) {
      const radius = { blow: 8, loss: 36 }[mark];
      if (radius && camera.clearance(position) > 0) {
        painter.burst(camera.project(position), radius, age, COLORS.flash);
      }
    }
  }

  // Returns where each unit is on the screen.
  draw(moment, reasons) {
    const { recording, painter, camera } = this;
    const living = recording.units.filter((unit) => moment.isAlive(unit));
    const ships = recording.units.filter((unit) => {
      const since = recording.setting("units.since", unit);
      return since >= 0 && since <= moment.tick && camera.clearance(moment.position(unit)) > 0;
    });
    const time = moment.tick / recording.ticksPerSecond;
    for (const rock of this.rocks) rock.center = plus(rock.start, rock.velocity, time);
    this.drawFloor();
    for (const unit of living) {
      const isSelected = unit === reasons?.unit;
      if (isSelected || living.length <= MOST_GUIDES) this.drawGuides(moment, unit, isSelected);
      const trail = moment.trail(unit, 5).filter((point) => camera.clearance(point) > 0);
      painter.trail(trail.map(camera.project), recording.color(unit), 0.6);
    }
    this.drawBodies(moment, ships, reasons?.rock);
    this.drawGunfire(moment);
    reasons?.draw();
    return ships.map((unit) => ({
      unit,
      at: camera.project(moment.position(unit)),
      radius: 1.4 * this.radius(moment, unit),
    }));
  }
}
