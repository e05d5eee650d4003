// Drawing on a canvas, in CSS pixels.

const COLORS = {
  sight: "#e6a800",
  hearing: "#7b5ea7",
  safety: "#009e73",
  danger: "#c1272d",
  route: "#3d3b38",
  wreck: "#a39e93",
  flash: "#f59e0b",
};
const MOODS = {
  still: "#b8b3a7",
  moving: "#56b4e9",
  fighting: "#c1272d",
  evading: "#009e73",
  gone: "#e2ded2",
};
const DASHED = [6, 5];
const DOTTED = [1, 5];
const SPECK = 6; // A unit of no greater radius would be hidden by words and bars.

const byId = (id) => document.getElementById(id);
const polar = ([x, y], angle, reach) => [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
const degrees = (angle) => `${Math.round(angle * DEGREES)}°`;
const rounded = (value) => String(Math.abs(value) < 10 ? +value.toFixed(1) : Math.round(value));

// The least of 1, 2, 5, 10, 20... that is at least `value`.
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 5, 10].find((factor) => factor * power >= value) * power;
}

// A color of the form #rrggbb, lightened by a positive share or darkened by a negative one.
function shade(color, share) {
  const channels = [1, 3, 5].map((start) => parseInt(color.slice(start, start + 2), 16));
  return `rgb(${between(channels, Array(3).fill(share > 0 ? 255 : 0), Math.abs(share))})`;
}

// A style is { fill, stroke, width, dash, alpha, rule }, each optional.
class Painter {
  constructor(canvas = document.createElement("canvas")) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  clear([width, height] = [this.canvas.clientWidth, this.canvas.clientHeight]) {
    this.size = [width, height];
    this.canvas.width = Math.max(1, Math.round(width * devicePixelRatio));
    this.canvas.height = Math.max(1, Math.round(height * devicePixelRatio));
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.lineCap = this.context.lineJoin = "round";
  }

  finish({ fill, stroke, width = 1, dash = [], alpha = 1, rule = "evenodd" }) {
    const context = this.context;
    context.globalAlpha = alpha;
    if (fill) {
      context.fillStyle = fill;
      context.fill(rule);
    }
    if (stroke) {
      Object.assign(context, { strokeStyle: stroke, lineWidth: width });
      context.setLineDash(dash);
      context.stroke();
    }
    context.beginPath();
  }

  trace(points) {
    points.forEach(([x, y], index) => this.context[index ? "lineTo" : "moveTo"](x, y));
  }

  line(points, style) {
    this.trace(points);
    this.finish(style);
  }

  rings(rings, style) {
    for (const ring of rings) {
      this.trace(ring);
      this.context.closePath();
    }
    this.finish(style);
  }

  polygon(points, style) {
    this.rings([points], style);
  }

  box(x, y, width, height, style) {
    this.context.rect(x, y, width, height);
    this.finish(style);
  }

  circle([x, y], radius, style) {
    this.context.arc(x, y, radius, 0, TAU);
    this.finish(style);
  }

  cross([x, y], reach, style) {
    this.trace([[x - reach, y - reach], [x + reach, y + reach]]);
    this.line([[x - reach, y + reach], [x + reach, y - reach]], style);
  }

  diamond(center, reach, style) {
    this.polygon(range(4).map((corner) => polar(center, (corner * TAU) / 4, reach)), style);
  }

  crosshair(center, color) {
    for (const angle of range(4).map((arm) => (arm * TAU) / 4)) {
      this.trace([polar(center, angle, 4), polar(center, angle, 11)]);
    }
    this.finish({ stroke: color, width: 1.6 });
    this.circle(center, 7, { stroke: color, width: 1.6 });
  }

  // A line that fades toward its start.
  trail(points, color, strength) {
    const parts = 6;
    for (const part of range(parts)) {
      const [from, to] = [part, part + 1].map((end) => Math.floor((end * points.length) / parts));
      const alpha = (strength * (part + 1)) / parts;
      this.line(points.slice(Math.max(from - 1, 0), to), { stroke: color, width: 1.6, alpha });
    }
  }

  burst(center, radius, age, color) {
    const grown = radius * (0.35 + 0.65 * Math.sqrt(age));
    this.circle(center, grown, { fill: color, alpha: 0.55 * (1 - age) ** 2 });
    this.circle(center, grown, { stroke: color, width: 2, alpha: 1 - age });
  }

  healthBar([x, y], share, color) {
    this.box(x - 11, y - 2.5, 22, 5, { fill: "white", stroke: "#0003" });
    this.box(x - 10, y - 1.5, 20 * share, 3, { fill: color });
  }

  label(text, [x, y], color, alpha = 1) {
    const letters = [...text];
    const shown = letters.length > 28 ? `${letters.slice(0, 27).join("")}…` : text;
    Object.assign(this.context, {
      font: "600 11px system-ui, sans-serif",
      textAlign: "center",
      textBaseline: "middle",
      globalAlpha: alpha,
      fillStyle: color,
      strokeStyle: "white",
      lineWidth: 3,
    });
    this.context.setLineDash([]);
    this.context.strokeText(shown, x, y);
    this.context.fillText(shown, x, y);
  }

  // Another painter's picture, of the same size.
  layer(other, alpha = 1) {
    this.context.globalAlpha = alpha;
    this.context.drawImage(other.canvas, 0, 0, ...this.size);
  }
}

// Health bars on the hurt, and the names of the selected unit and the one under the pointer.
// A spot is a unit on the screen: { unit, at, radius }.
function drawTags(painter, moment, spots, { selected, hovered }) {
  for (const { unit, at, radius } of spots) {
    const color = moment.recording.color(unit);
    const share = moment.healthShare(unit);
    if (moment.isAlive(unit) && share < 1 && radius > SPECK) {
      painter.healthBar([at[0], at[1] + radius + 7], share, color);
    }
    if (unit === selected || unit === hovered) {
      painter.circle(at, radius + 3, { stroke: color, width: unit === selected ? 2 : 1 });
      painter.label(moment.recording.names[unit], [at[0], at[1] - radius - 12], color);
    }
  }
}
