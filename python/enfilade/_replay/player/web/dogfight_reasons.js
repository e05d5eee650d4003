// Why one ship acts as it does: in words for the panel, and drawn in the sky.

const ASSIST_MODES = {
  manual: "on target: the stick is the pilot's",
  assist: "steering toward the target",
  lost: "no lock",
};

class ShipReasons {
  constructor(scene, moment, unit) {
    const { recording, painter, camera } = scene;
    Object.assign(this, { scene, recording, painter, camera, moment, unit });
    this.position = moment.position(unit);
    this.goal = moment.vector("units.goal", unit);
    this.target = moment.number("units.target", unit);
    this.rock = moment.number("units.rock", unit);
    this.setting = (name) => recording.setting(`units.${name}`, unit);
  }

  facts() {
    const { recording, moment, unit, setting, goal } = this;
    const steering = isPresent(goal) ? `for a point ${this.away(goal)}` : "nowhere";
    const facts = [["Target", COLORS.danger, ...this.targetInWords()]];
    facts.push(["Steers", COLORS.route, steering], ["Gun", COLORS.sight, this.gunInWords()]);
    const threat = moment.number("units.threat", unit);
    if (threat >= 0) {
      const range = `, ${this.away(moment.position(threat))}, has its guns on it`;
      facts.push(["Threat", COLORS.danger, { unit: threat }, range]);
    }
    if (this.scene.isOrbiting(moment, unit)) {
      const [radius, height] = [setting("orbit_radius"), setting("orbit_height")].map(rounded);
      facts.push(["Orbit", recording.color(unit), `radius ${radius}, height ${height}`]);
    }
    if (unit === recording.setting("rules.player")) {
      const mode = recording.labels["assist.mode"][moment.number("assist.mode")];
      facts.push(["Assist", COLORS.hearing, ASSIST_MODES[mode] ?? "unknown"]);
    }
    if (this.rock >= 0) {
      const { center } = this.scene.rocks[this.rock];
      facts.push(["Dodges", COLORS.safety, `a rock ${this.away(center)}`]);
    }
    return facts;
  }

  away(point) {
    return `${rounded(distance(this.position, point))} away`;
  }

  targetInWords() {
    const { moment, target } = this;
    if (target < 0) return ["none"];
    const there = moment.position(target);
    const offset = plus(there, this.position, -1);
    const nose = rotate(moment.vector("units.orientation", this.unit), [0, 0, -1]);
    const angle = Math.atan2(Math.hypot(...cross(nose, offset)), dot(nose, offset));
    return [{ unit: target }, `, ${this.away(there)}, ${degrees(angle)} off the nose`];
  }

  gunInWords() {
    if (!this.setting("gun_range")) return "unarmed";
    const state = this.moment.number("units.fire", this.unit) ? "firing" : "silent";
    const angle = degrees(this.recording.setting("rules.fire_angle"));
    const reach = rounded(this.setting("gun_range"));
    if (this.scene.role(this.unit) === "fighter") {
      return `${state}; it fires within ${reach}, when a shot would hit and no friend is in line`;
    }
    return `${state}; it fires within ${reach} and ${angle} of the nose`;
  }

  draw() {
    const { painter, camera, position, goal } = this;
    if (isPresent(goal)) {
      camera.line(painter, [position, goal], { stroke: COLORS.route, width: 1.6, dash: DASHED });
      if (camera.clearance(goal) > 0) {
        painter.diamond(camera.project(goal), 5, { fill: COLORS.route, stroke: "white" });
      }
    }
    if (this.target >= 0) {
      const target = this.moment.position(this.target);
      camera.line(painter, [position, target], { stroke: COLORS.danger, width: 1.5, dash: DOTTED });
      if (camera.clearance(target) > 0) painter.crosshair(camera.project(target), COLORS.danger);
    }
  }
}
