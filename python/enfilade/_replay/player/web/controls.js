// Buttons, keys and the pointer.

const ZOOM_STEP = 1.4;
const CLICK_SLACK = 4; // Pixels that a press may move without becoming a drag.

function bindButtons(player) {
  const actions = {
    "start": () => player.togglePlay(),
    "play": () => player.togglePlay(),
    "previous": () => player.stepToEvent(-1),
    "next": () => player.stepToEvent(1),
    "zoom-in": () => player.zoom(ZOOM_STEP),
    "zoom-out": () => player.zoom(1 / ZOOM_STEP),
    "fit": () => player.fit(),
    "follow": () => player.follow(!player.following),
    "close": () => player.select(-1),
    "fullscreen": () =>
      document.fullscreenElement
        ? document.exitFullscreen()
        : document.documentElement.requestFullscreen(),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("fullscreen").hidden = !document.fullscreenEnabled;
  byId("scrubber").oninput = ({ target }) => player.stepTo(target.valueAsNumber);
  // A clicked button gives up the focus, so that Space goes on meaning "play".
  document.addEventListener("click", ({ target, detail }) => {
    if (detail > 0) target.closest("button")?.blur();
  });
}

function changeSpeed(change) {
  const menu = byId("speed");
  menu.selectedIndex = clamp(menu.selectedIndex + change, 0, menu.length - 1);
}

function bindKeys(player) {
  const step = (sign, { shiftKey }) => {
    const ticks = shiftKey ? player.recording.ticksPerSecond : 1;
    player.stepTo(Math.floor(player.tick) + sign * ticks);
  };
  const actions = {
    " ": () => player.togglePlay(),
    "arrowleft": (event) => step(-1, event),
    "arrowright": (event) => step(1, event),
    "arrowup": () => changeSpeed(1),
    "arrowdown": () => changeSpeed(-1),
    "home": () => player.stepTo(0),
    "end": () => player.stepTo(Infinity),
    "[": () => player.stepToEvent(-1),
    "]": () => player.stepToEvent(1),
    "+": () => player.zoom(ZOOM_STEP),
    "=": () => player.zoom(ZOOM_STEP),
    "-": () => player.zoom(1 / ZOOM_STEP),
    "0": () => player.fit(),
    "n": () => player.selectNext(1),
    "p": () => player.selectNext(-1),
    "f": () => player.follow(!player.following),
    "?": () => byId("help").togglePopover(),
    "escape": () => (byId("help").matches(":popover-open") ? actions["?"]() : player.select(-1)),
  };
  // A key that types no ASCII, as on a Russian keyboard, goes by its place on a US one.
  const places = { KeyN: "n", KeyP: "p", KeyF: "f", BracketLeft: "[", BracketRight: "]" };
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key > "~" ? places[event.code] : event.key.toLowerCase()];
    // Many keyboards need AltGr for brackets, and Windows reports that as Ctrl with Alt.
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
    const pressesButton = event.key === " " && event.target.matches("button");
    if (action && !isShortcut && !pressesButton) {
      event.preventDefault();
      action(event);
    }
  });
}

function bindPointer(player) {
  const view = byId("view");
  const place = (event) => [event.offsetX, event.offsetY];
  let press = null;
  view.onpointerdown = (event) => {
    if (!event.isPrimary) return;
    view.setPointerCapture(event.pointerId);
    press = { at: place(event), isDrag: false };
  };
  view.onpointermove = (event) => {
    const at = place(event);
    if (!press) {
      player.hover(player.unitAt(at));
    } else if (event.isPrimary && (press.isDrag || distance(at, press.at) > CLICK_SLACK)) {
      player.drag([at[0] - press.at[0], at[1] - press.at[1]], event.shiftKey || event.buttons > 1);
      press = { at, isDrag: true };
    }
  };
  view.onpointerup = (event) => {
    if (press && !press.isDrag) player.select(player.unitAt(place(event)));
    press = null;
  };
  view.onpointercancel = () => (press = null);
  view.onpointerleave = () => player.hover(-1);
  view.oncontextmenu = (event) => event.preventDefault();
  view.onwheel = (event) => {
    // In a notebook the wheel scrolls past the player, until that is clicked.
    if (window !== window.top && !document.hasFocus() && !event.ctrlKey) return;
    event.preventDefault();
    player.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 400), place(event));
  };
}
