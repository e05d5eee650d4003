// Why one tank acts as it does: in words for the panel, and drawn on the map.

// In the order of the core's numbers. What holds by default goes without saying.
const MOVES = ["", "defends its post or road", "does not turn aside"];
const FIRES = ["", "only returns fire", "holds its fire"];
const RELATIONS = ["", "neutral to", "friendly to"];

class TankReasons {
  constructor(scene, moment, unit) {
    const { recording, painter, camera } = scene;
    Object.assign(this, { scene, recording, painter, camera, moment, unit });
    this.setting = (name) => scene.setting(name, unit, moment.tick);
    this.told = scene.told(unit, moment.tick);
    this.number = (name) => moment.number(`units.${name}`, unit);
    this.position = moment.position(unit);
    this.here = camera.project(this.position);
    this.contacts = this.readContacts();
    this.goal = moment.vector("units.goal", unit);
    this.route = this.readRoute();
    this.cover = this.readCover();
    this.aim = moment.vector("units.aim", unit);
    this.span = TAU - this.number("escape_gap");
    this.isThreatened = !Number.isNaN(this.number("escape_heading"));
  }

  readContacts() {
    const { contactRows } = this.recording;
    const first = contactRows * this.setting("row");
    const has = (name, bit) => (this.number(name) >> bit) & 1;
    return range(contactRows)
      .map((bit) => ({
        unit: this.moment.number("contacts.tank", first + bit),
        position: this.moment.vector("contacts.position", first + bit),
        sense: has("sees", bit) ? "seen" : has("hears", bit) ? "heard" : "known",
        isHeard: has("hears", bit),
        isRough: this.moment.number("contacts.is_rough", first + bit),
        isGivenUp: this.moment.number("contacts.is_given_up", first + bit),
      }))
      .filter((contact) => isPresent(contact.position));
  }

  // The notes of one kind from the last tick in which it made any.
  latestNotes(name) {
    const events = this.recording.eventsOf[this.unit];
    const notes = [];
    for (let i = countUntil(events, this.moment.tick) - 1; i >= 0; i--) {
      if (events[i].tick < notes[0]?.tick) break;
      if (events[i].name === name) notes.unshift(events[i]);
    }
    return notes;
  }

  // A path may end short of the goal, and a line between the two could cross a wall.
  readRoute() {
    if (!isPresent(this.goal)) return [];
    const next = this.number("waypoint");
    const notes = next < 0 ? [] : this.latestNotes("note:path");
    const path = notes.slice(notes.findLastIndex((note) => Math.round(note.value) === 0));
    const waypoints = path.slice(next).map((note) => note.position);
    return waypoints.length ? waypoints : [this.goal];
  }

  readCover() {
    const spots = this.latestNotes("note:cover");
    const age = (this.moment.tick - spots[0]?.tick) / this.recording.ticksPerSecond;
    const isTaken = this.moment.behavior(this.unit).shows_cover;
    if (!spots.length || !(isTaken || age < this.recording.coverSeconds)) return null;
    const open = spots.filter((spot) => !Number.isNaN(spot.value));
    return { spots, open, best: open.toSorted((a, b) => b.value - a.value)[0] };
  }

  facts() {
    const who = (test) => {
      const units = this.contacts.filter(test).map((contact) => contact.unit);
      const named = listOfUnits(units.filter((unit) => unit >= 0));
      const stranger = units.includes(-1) ? [named.length ? ", " : "", "something unseen"] : [];
      return units.length ? [...named, ...stranger] : ["no one"];
    };
    const doubt = this.number("awareness");
    const isGivenUp = (contact) => contact.isGivenUp;
    // It is left out if none of its phrases applies.
    const fact = (label, color, phrases) => {
      const parts = phrases.filter(Boolean).flatMap((phrase) => [", ", phrase].flat());
      return parts.length ? [[label, color, ...parts.slice(1)]] : [];
    };
    return [
      ["Sees", COLORS.sight, ...who((contact) => contact.sense === "seen")],
      ["Hears", COLORS.hearing, ...who((contact) => contact.isHeard)],
      ["Knows of", COLORS.wreck, ...who((contact) => contact.sense === "known")],
      ...(this.contacts.some(isGivenUp) ? [["Gave up on", COLORS.wreck, ...who(isGivenUp)]] : []),
      ...(doubt > 0 && doubt < 1 ? [["Awareness", COLORS.hearing, `${rounded(100 * doubt)}%`]] : []),
      ["Aim", COLORS.danger, ...this.aimInWords()],
      ["Path", COLORS.route, this.routeInWords()],
      ["Escape", COLORS.safety, this.escapeInWords()],
      ...(this.cover ? [["Cover", COLORS.safety, this.coverInWords()]] : []),
      ...fact("Orders", COLORS.route, this.ordersInWords()),
      ...fact("As a target", COLORS.danger, this.priorityInWords()),
      ...fact("Its team is", COLORS.safety, this.relationsInWords()),
      ["Settings", COLORS.wreck, this.settingsInWords()],
    ];
  }

  ordersInWords() {
    const { hunts, escorts, face, move, fire } = this.told;
    const { moment } = this;
    const lasts = (unit) => unit >= 0 && (moment.isAlive(unit) || !moment.isThere(unit));
    return [
      lasts(hunts) && ["hunts ", { unit: hunts }],
      lasts(escorts) && ["escorts ", { unit: escorts }],
      !Number.isNaN(face) && `faces ${degrees(face)}`,
      MOVES[move],
      FIRES[fire],
    ];
  }

  priorityInWords() {
    const [priority, most] = [rounded(this.told.priority), this.told.max_attackers];
    return [
      priority !== rounded(1) && `priority ${priority}`,
      !Number.isNaN(most) && `fired at by ${Math.round(most)} at a time`,
    ];
  }

  relationsInWords() {
    const own = this.recording.setting("units.team", this.unit);
    const latest = new Map();
    for (const { tick, team, other, relation } of this.scene.relations) {
      if (tick > this.moment.tick || (team !== own && other !== own)) continue;
      latest.set(this.recording.teams[team === own ? other : team], RELATIONS[relation]);
    }
    return [...latest].map(([name, words]) => words && `${words} ${name}`);
  }

  settingsInWords() {
    const parts = Object.entries(this.recording.tuning).map(
      ([table, { texts, ofRow }]) => texts[ofRow[this.told.rows[table]]],
    );
    return parts.filter(Boolean).join(", ") || "the defaults";
  }

  aimInWords() {
    const unit = this.number("target");
    if (unit < 0) return ["no target"];
    return [{ unit }, `, ${rounded(distance(this.position, this.moment.position(unit)))} away`];
  }

  routeInWords() {
    const { route, position } = this;
    if (!route.length) return "none";
    const length = route.reduce((sum, to, i) => sum + distance(route[i - 1] ?? position, to), 0);
    return `${rounded(length)} to go${this.number("waypoint") < 0 ? ", straight" : ""}`;
  }

  escapeInWords() {
    const reach = this.setting("doctrine.threat_range");
    if (!this.isThreatened) return `no threat within ${rounded(reach)}`;
    const verdict = this.span > this.setting("doctrine.crossfire_span") ? "a" : "no";
    return `threats span ${degrees(this.span)}: ${verdict} crossfire`;
  }

  coverInWords() {
    const { spots, open, best } = this.cover;
    const verdict = best ? `; the best scores ${rounded(best.value)}` : "";
    return `${open.length} of ${spots.length} spots open${verdict}`;
  }

  drawCones() {
    const { painter, camera, position, moment, unit, setting } = this;
    const cone = (heading, fov, reach) =>
      camera.sector(position, moment.angle(heading, unit), setting(fov), setting(reach));
    const cones = [
      cone("units.turret_heading", "tank.fov", "tank.sight_range"),
      cone("units.heading", "tank.hull_fov", "tank.hull_range"),
    ];
    const light = this.scene.scratch;
    light.clear(painter.size);
    for (const each of cones) light.polygon(each, { fill: COLORS.sight, alpha: 0.6 });
    const reach = Math.max(setting("tank.sight_range"), setting("tank.hull_range"));
    this.scene.terrain.eraseShadows(light, position, Math.min(reach, this.farthestInView()));
    painter.layer(light, 0.3);
    painter.rings(cones, { stroke: COLORS.sight, alpha: 0.55 });
    const earshot = setting("tank.hearing_range") * camera.scale;
    painter.circle(this.here, earshot, { stroke: COLORS.hearing, dash: DOTTED, width: 1.5 });
  }

  farthestInView() {
    return distance(this.position, this.camera.center) + distance(...this.camera.corners());
  }

  drawEscape() {
    const { painter, camera, position } = this;
    const radius = Math.max(1.6 * this.setting("tank.length"), 34 / camera.scale);
    const heading = this.number("escape_heading");
    const arc = (middle, width) => camera.arc(position, middle, width, radius);
    painter.line(arc(heading, TAU - this.span), { stroke: COLORS.safety, width: 3, alpha: 0.7 });
    painter.line(arc(heading + TAU / 2, this.span), { stroke: COLORS.danger, width: 5 });
    const arrow = [[-0.2, 1], [0, 1.35], [0.2, 1]].map(([turn, reach]) =>
      camera.project(polar(position, heading + turn, reach * radius)),
    );
    painter.polygon(arrow, { fill: COLORS.safety });
  }

  drawCover() {
    const { painter, camera } = this;
    const { spots, best } = this.cover;
    const stroke = COLORS.safety;
    for (const spot of spots) {
      const at = camera.project(spot.position);
      if (Number.isNaN(spot.value)) {
        painter.cross(at, 2.5, { stroke: COLORS.wreck, width: 1.5 });
      } else {
        const merit = spot.value > 0 ? spot.value / best.value : 0;
        painter.circle(at, 2.5 + 1.5 * merit, { fill: shade(stroke, 1 - merit), stroke });
        if (spot === best && merit) painter.circle(at, 9, { stroke, width: 2 });
      }
    }
  }

  drawContacts() {
    const { painter, camera } = this;
    for (const { unit, position, sense, isRough } of this.contacts) {
      if (sense === "known" || isRough) {
        const stroke = unit < 0 ? COLORS.hearing : this.recording.color(unit);
        const size = this.scene.radius(unit < 0 ? this.unit : unit) + 6;
        painter.diamond(camera.project(position), size, { stroke, width: 1.5, dash: [3, 3] });
      } else {
        const stroke = sense === "seen" ? COLORS.sight : COLORS.hearing;
        const there = camera.project(this.moment.position(unit));
        painter.line([this.here, there], { stroke, width: 1.4 });
        painter.circle(there, this.scene.radius(unit) + 3, { stroke, width: 2 });
      }
    }
  }

  drawPlans() {
    const { painter, camera, here } = this;
    this.drawContacts();
    if (this.cover) this.drawCover();
    if (this.isThreatened) this.drawEscape();
    if (this.route.length) {
      const route = this.route.map(camera.project);
      painter.line([here, ...route], { stroke: COLORS.route, width: 1.6, dash: DASHED });
      painter.diamond(camera.project(this.goal), 5, { fill: COLORS.route, stroke: "white" });
    }
  }

  drawAim() {
    if (!isPresent(this.aim)) return;
    const aim = this.camera.project(this.aim);
    this.painter.line([this.here, aim], { stroke: COLORS.danger, dash: DOTTED, width: 1.5 });
    this.painter.crosshair(aim, COLORS.danger);
  }
}
