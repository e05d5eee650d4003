// A tank battle, from above.

// From far away a tank is drawn up to three times its size, to keep within these lengths in pixels.
const SMALL_TANK = [6, 15];

// As [ahead, aside], in hull lengths and widths.
const TRACKS = [[0.47, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.47, -0.5]];
const HULL = [[0.5, 0], [0.4, 0.33], [-0.46, 0.33], [-0.46, -0.33], [0.4, -0.33]];
const TURRET = [[0.2, 0.1], [0.1, 0.25], [-0.2, 0.2], [-0.2, -0.2], [0.1, -0.25], [0.2, -0.1]];
const BARREL = [[0.1, 0], [0.8, 0]];
const MUZZLE_FLASH = [[0.8, 0], [1, 0.22], [1.5, 0], [1, -0.22]];

// For each event that shows on the map: its burst's color and size in hull lengths, and a word.
const BURSTS = {
  ricochet: ["#6d6a63", 0.3, "ricochet"],
  stopped: ["#6d6a63", 0.3, "stopped"],
  hit: [COLORS.flash, 0.6],
  engine_hit: [COLORS.danger, 0.8, "engine"],
  destroyed: [COLORS.flash, 1.7],
  impact: ["#6d6a63", 0.2],
  demolished: [COLORS.flash, 1.2],
  joined: [COLORS.route, 1],
};

class Scene {
  constructor(recording, painter) {
    Object.assign(this, { recording, painter, scratch: new Painter() });
    this.relations = recording.table("relations");
    // Each tank's directions and each platoon's orders, from those that it began with.
    const first = { tick: 0, tuning: -1, move: 0, fire: 0, hunts: -1, escorts: -1, priority: 1 };
    const unset = { face: NaN, max_attackers: NaN };
    this.directions = recording.units.map((unit) => [
      { ...first, ...unset, platoon: recording.setting("tanks.platoon", unit) },
    ]);
    for (const row of recording.table("directions")) this.directions[row.tank].push(row);
    this.orders = recording.table("platoons").map((platoon) => [{ ...platoon, tick: 0 }]);
    for (const row of recording.table("orders")) this.orders[row.platoon].push(row);
    this.camera = new MapCamera(recording, 3 * this.setting("tank.length", 0));
    this.terrain = new Terrain(recording, this.camera);
  }

  // What a tank has been told by a tick, with the rows that hold its settings then.
  told(unit, tick) {
    const latest = latestAt(this.directions[unit], tick);
    const tanks = latest.tuning < 0 ? unit : this.recording.units.length + latest.tuning;
    return { ...latest, rows: { tanks, platoons: latest.platoon } };
  }

  setting(name, unit, tick = 0) {
    const table = name.startsWith("tank.") ? "tanks" : "platoons";
    return this.recording.setting(`${table}.${name}`, this.told(unit, tick).rows[table]);
  }

  // Half of a tank's length on the screen.
  radius(unit) {
    const length = this.setting("tank.length", unit) * this.camera.scale;
    return Math.max(length, clamp(3 * length, ...SMALL_TANK)) / 2;
  }

  explain(moment, unit) {
    return new TankReasons(this, moment, unit);
  }

  // A part's outline on the screen, turned to one of the tank's headings.
  placed(part, moment, unit, heading) {
    const angle = moment.angle(heading, unit);
    const length = (2 * this.radius(unit)) / this.camera.scale;
    const width = (length * this.setting("tank.width", unit)) / this.setting("tank.length", unit);
    const center = moment.position(unit);
    return part.map(([ahead, aside]) => {
      const onAxis = polar(center, angle, ahead * length);
      return this.camera.project(polar(onAxis, angle + TAU / 4, aside * width));
    });
  }

  drawTank(moment, unit) {
    const { painter } = this;
    const [isAlive, team] = [moment.isAlive(unit), this.recording.color(unit)];
    const color = isAlive ? team : COLORS.wreck;
    const dark = shade(color, isAlive ? -0.55 : -0.2);
    const onHull = (part) => this.placed(part, moment, unit, "units.heading");
    const onTurret = (part) => this.placed(part, moment, unit, "units.turret_heading");
    painter.polygon(onHull(TRACKS), { fill: dark });
    painter.polygon(onHull(HULL), { fill: color });
    painter.line(onTurret(BARREL), { stroke: dark, width: Math.max(1.6, this.radius(unit) / 7) });
    painter.polygon(onTurret(TURRET), { fill: shade(color, 0.3), stroke: dark, width: 0.8 });
    if (!isAlive) {
      const at = this.camera.project(moment.position(unit));
      painter.cross(at, this.radius(unit) / 2.5, { stroke: team, width: 2, alpha: 0.8 });
    }
  }

  drawObjectives(moment) {
    const { recording, painter } = this;
    const present = recording.units.filter((unit) => moment.isThere(unit));
    const members = new Map(present.map((unit) => [this.told(unit, moment.tick).platoon, unit]));
    for (const [platoon, member] of members) {
      const latest = latestAt(this.orders[platoon], moment.tick);
      const color = recording.color(member);
      const route = recording.points("route.point", latest.route_first, latest.route_count);
      const stops = route.map(this.camera.project);
      if (latest.patrols) painter.polygon(stops, { stroke: color, dash: DOTTED, alpha: 0.6 });
      for (const [x, y] of stops) {
        const flag = [[x, y], [x, y - 15], [x + 10, y - 11.5], [x, y - 8]];
        painter.polygon(flag, { fill: color, stroke: color, width: 1.4, alpha: 0.65 });
      }
    }
  }

  drawShells(moment) {
    const { recording, painter } = this;
    const count = recording.columns["shells.position"].shape[1];
    const occupants = recording.columns["units.occupant"];
    for (let row = 0; row < count; row++) {
      const unit = occupants.number(moment.frame, Math.floor((row * occupants.shape[1]) / count));
      const speed = this.setting("tank.shell_speed", unit, moment.tick);
      const streak = moment.streak("shells.position", row, speed);
      if (!streak) continue;
      const [tail, head] = streak.map(this.camera.project);
      const stroke = recording.color(unit);
      painter.line([between(head, tail, 2.5), head], { stroke, width: 2.5, alpha: 0.45 });
      painter.circle(head, 2, { fill: recording.palette.ink });
    }
  }

  drawEvents(moment) {
    const { painter } = this;
    for (const { name, unit, position, age } of moment.recentEvents(0.9)) {
      if (name === "fired" && age < 0.15) {
        const flash = this.placed(MUZZLE_FLASH, moment, unit, "units.turret_heading");
        painter.polygon(flash, { fill: COLORS.flash });
      } else if (Object.hasOwn(BURSTS, name)) {
        const [color, size, word] = BURSTS[name];
        const [x, y] = this.camera.project(position);
        painter.burst([x, y], 2 * size * this.radius(unit), age, color);
        if (word && this.radius(unit) > SPECK) {
          painter.label(word, [x, y - 14 - 12 * age], color, 1 - age ** 3);
        }
      }
    }
  }

  // Returns where each unit is on the screen.
  draw(moment, reasons) {
    const { recording, painter, camera } = this;
    const present = recording.units.filter((unit) => moment.isThere(unit));
    const living = present.filter((unit) => moment.isAlive(unit));
    const wrecks = present.filter((unit) => !moment.isAlive(unit));
    this.terrain.seek(moment.tick);
    this.terrain.drawGround(painter);
    reasons?.drawCones();
    for (const unit of living) {
      painter.trail(moment.trail(unit, 6).map(camera.project), recording.color(unit), 0.35);
    }
    this.terrain.drawObstacles(painter);
    this.drawObjectives(moment);
    for (const unit of wrecks) this.drawTank(moment, unit);
    reasons?.drawPlans();
    for (const unit of living) this.drawTank(moment, unit);
    this.drawShells(moment);
    this.drawEvents(moment);
    reasons?.drawAim();
    this.terrain.drawRuler(painter);
    return present.map((unit) => ({
      unit,
      at: camera.project(moment.position(unit)),
      radius: 1.2 * this.radius(unit),
    }));
  }
}
