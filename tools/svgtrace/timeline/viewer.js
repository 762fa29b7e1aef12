// Replaces a timeline's still picture with one that can be explored, and that fits its window.
// <metadata> holds JSON, with times in nanoseconds from the left edge of the plot:
//   left, width, offset, length   the still plot's place, and its start and length in time
//   classes   name, meaning, colour, ink; the first `legend` of them are in the legend
//   names     name, label, rank of its class
//   lanes     name; box [top, height, first row, row pitch, bar height];
//             list, four numbers an event: start less the previous start, length, name, row
// Each has `count` events that cover `ns`, but for classes outside the legend. Events that are in no list are only in the still
// picture's merged columns. Then `slices` has the share covered of each `slice` of time, times 10,000.
(() => {
  "use strict";
  const SVG = "http://www.w3.org/2000/svg", HTML = "http://www.w3.org/1999/xhtml";
  const UNITS = [["s", 1e9], ["ms", 1e6], ["\u00b5s", 1e3], ["ns", 1]];
  const RULER = 32, AXIS = 38, BUSY = 54, THIN = 2, LONGEST = 8; // pixels, but for the last
  const HINT = "Drag or Ctrl+wheel zooms. Shift+drag moves. Click an event, and again to zoom.";
  const KEYS = "Keys: W and S zoom, A and D move, Backspace goes back, 0 resets, / searches, " +
    "comma and full stop step through events, F fits one.";
  const STYLE = `
    svg.flopkit-timeline { --paper: #fff; --ink: #1c2430; --soft: #5a6575; --link: #0072b2; background: var(--paper) }
    @media screen and (prefers-color-scheme: dark) {
      svg.flopkit-timeline { --paper: #1a212b; --ink: #e4e8ee; --soft: #a9b3c0; --link: #56b4e9; color-scheme: dark }
      @ :is(.backdrop, .columns, .live, .swatch) { filter: contrast(.72) brightness(1.2) } /* lifts near-black classes */
      @ .bands { opacity: .11 }
    }
    @ { position: relative; padding: 10px 16px; color: var(--ink); font-size: 12px; line-height: 1.45 }
    @ :is(input, button, code) { all: revert; font: inherit }
    @ :is(.title, .name, code) { overflow-wrap: anywhere }
    @ .title { font-size: 16px; font-weight: bold }
    @ :is(.note, .hint, .facts, .time) { color: var(--soft) }
    @ :is(.tools, .details) { position: relative; background: var(--paper); padding: 5px 0 }
    @ .tools { display: flex; flex-wrap: wrap; gap: 4px; align-items: center }
    @ .tools button { min-width: 28px; height: 24px }
    @ .found { flex: 1 0 240px; height: 17px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
    @ .plot:focus:not(:focus-visible) { outline: none }
    @ .plot { display: block; max-width: none; touch-action: pan-y; user-select: none; fill: var(--ink) }
    @ :where(.bands) { opacity: .055 }
    @ :is(.bands, .hatch, .axis, .labels, .marks, .tip) { pointer-events: none }
    @ .details { border-top: 1px solid var(--soft) }
    @ .details button { margin: 3px 4px 0 0 }
    @ .details .name { max-height: 6em; overflow-y: auto }
    @ .tip { position: absolute; width: max-content; max-width: min(640px, 90%); padding: 4px 7px;
      background: var(--paper); border: 1px solid var(--soft); border-radius: 3px }
    @ :is(.legend, .longest) { margin: 6px 0 }
    @ .legend { columns: 230px }
    @ :is(.legend, .longest) button { display: flex; gap: 6px; align-items: center; width: 100%; padding: 1px 0;
      border: 0; background: none; color: inherit; cursor: pointer; text-align: left; white-space: nowrap }
    @ :is(.legend, .longest) button:is(:hover, [aria-pressed=true]) { background: #8883 }
    @ button span { overflow: hidden; text-overflow: ellipsis }
    @ .longest .name { flex: 1 0 35% }
    @ .longest .time { flex: 0 0 58px; text-align: right; color: inherit }
    @ :is(.swatch, .legend .time) { flex: none }
    @ .swatch { width: 12px; height: 12px; box-shadow: inset 0 0 0 1px #8886; print-color-adjust: exact }
    @ code { font-family: monospace; user-select: all; margin: 0 6px }
    @ [hidden] { display: none !important }
    @media print { @ :is(.tools, .hint, .tip) { visibility: hidden } @ .details { position: static } }`.replaceAll("@ ", ".flopkit-timeline .viewer ");

  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
  const sum = (items, part) => items.reduce((total, item) => total + part(item), 0);
  const unitOf = (ns) => UNITS.find(([, size]) => Math.abs(ns) >= size) || UNITS[3];
  const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
  const shortened = (text, most) => (text.length > most ? text.slice(0, most) + "\u2026" : text);
  const quoted = (word) => (/^[\w./,:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const rectangle = (x, y, width, height) => `M${x.toFixed(1)} ${y}h${width.toFixed(1)}v${height}H${x.toFixed(1)}z`;
  function duration(ns, digits = 3) {
    const [unit, size] = unitOf(+ns.toPrecision(digits));
    return `${+(ns / size).toPrecision(digits)} ${unit}`;
  }

  function add(parent, name, attributes = {}, text = "") {
    const drawn = name === "svg" || (parent.namespaceURI === SVG && parent.localName !== "foreignObject");
    const element = document.createElementNS(drawn ? SVG : HTML, name);
    element.textContent = text;
    return parent.appendChild(set(element, attributes));
  }

  function set(element, attributes) {
    for (const key in attributes) element.setAttribute(key, attributes[key]);
    return element;
  }

  function addButton(parent, text, title, action) {
    const button = add(parent, "button", { type: "button", title }, text);
    button.onclick = action;
    return button;
  }

  // Where the browser keeps the clipboard from a page, the text is at least selected.
  function copy(element) {
    getSelection().selectAllChildren(element);
    navigator.clipboard?.writeText(element.textContent).catch(() => {});
  }

  const ruler = document.createElementNS(HTML, "canvas").getContext("2d");
  function fitted(text, room, keepEnd) {
    let length = Math.min(text.length, Math.ceil(room / 2.5));
    const cut = (end = keepEnd ? length >> 1 : 0) =>
      length < text.length ? `${text.slice(0, length - end)}\u2026${text.slice(text.length - end)}` : text;
    while (length && ruler.measureText(cut()).width > room) length = Math.floor(length * 0.92);
    return length > 3 || length === text.length ? cut() : "";
  }

  // Gives the lane its events, in order of start, each with the time that is not its children's.
  function unpack(lane, names) {
    [lane.top, lane.height, lane.firstRow, lane.pitch, lane.bar] = lane.box;
    lane.events = [];
    for (let i = 0, start = 0; i < lane.list.length; i += 4) {
      const [step, length, name, row] = lane.list.slice(i, i + 4);
      start += step;
      lane.events.push({ start, end: start + length, length, self: length, name: names[name], row, lane });
    }
    const open = [];
    for (const event of lane.events.sort((a, b) => a.start - b.start || b.length - a.length || a.row - b.row)) {
      while (open.length && open.at(-1).end < event.end) open.pop();
      if (open.length) open.at(-1).self = Math.max(open.at(-1).self - event.length, 0);
      open.push(event);
      for (const whole of [lane, event.name, event.name.class]) whole.listed = (whole.listed || 0) + 1;
    }
  }

  // The searched text is class:NAME, a "whole name", a part of some name, or else a regular expression.
  function matcher(query, names) {
    if (query.startsWith("class:")) return (name) => name.class.name === query.slice("class:".length);
    if (/^"[^]+"$/.test(query)) return (name) => name.name === query.slice(1, -1);
    const holds = (name) => [name.name, name.class.name].some((text) => text.toLowerCase().includes(query.toLowerCase()));
    try {
      const pattern = new RegExp(query, "i");
      return names.some(holds) ? holds : (name) => pattern.test(name.name) || pattern.test(name.class.name);
    } catch {
      return holds;
    }
  }

  class Timeline {
    constructor(svg) {
      Object.assign(this, JSON.parse(svg.querySelector("metadata").textContent));
      Object.assign(this, { svg, entries: this.classes.slice(0, this.legend), from: 0, to: this.length, past: [], fingers: new Map() });
      this.still = { left: this.left, width: this.width, whole: svg.width.baseVal.value };
      this.alone = document.documentElement === svg;
      for (const each of this.classes) each.meaning ??= "";
      for (const name of this.names) name.class = this.classes[name.rank];
      for (const lane of this.lanes) unpack(lane, this.names);
      this.complete = this.lanes.every((lane) => lane.listed === lane.count);
      this.top = this.lanes[0].top;
      this.bottom = this.lanes.at(-1).top + this.lanes.at(-1).height;
      this.build();
      this.listen();
      this.restore();
    }

    build() {
      const { svg } = this, [outlined, bars, merged] = [".events", ".bars", ".merged"].map((part) => svg.querySelector(part));
      svg.replaceChildren();
      svg.style.cssText += this.alone ? (this.fluid ? "width:100%" : "") : "height:auto";
      add(svg, "style", {}, STYLE);
      const holder = add(svg, "foreignObject", { width: "100%", height: "100%" });
      const viewer = (this.viewer = add(holder, "div", { class: "viewer" }));
      const part = (parent, kind, name, text) => (this[name] = add(parent, kind, { class: name }, text));
      part(viewer, "div", "title", svg.getAttribute("aria-label"));
      part(viewer, "div", "note", this.summary);
      this.buildTools(part(viewer, "div", "tools"));
      set(part(viewer, "svg", "plot"), { tabindex: 0, role: "application", "aria-label": KEYS });
      set(part(this.plot, "svg", "backdrop"), { preserveAspectRatio: "none" }).append(...(this.complete ? [] : [bars]), merged);
      for (const layer of ["columns", "hatch", "bands", "axis", "live", "labels", "margins", "marks"])
        part(this.plot, "g", layer);
      for (const { name, value } of outlined.attributes) if (name !== "class") this.live.setAttribute(name, value);
      part(viewer, "div", "redraw", "Hatched areas are many short events merged, and solid marks the longest of them. " +
        (this.piped ? "To see each, pipe the trace into:" : "To see each:"));
      const code = add(this.redraw, "code");
      addButton(this.redraw, "Copy", "Copy the command", () => copy(code));
      this.buildLegend(part(viewer, "div", "legend"));
      add(part(viewer, "div", "longest"), "strong");
      this.rows = Array.from({ length: LONGEST }, (_, i) =>
        addButton(this.longest, "", "Show this event", () => this.visit(this.ranked[i])));
      part(viewer, "div", "hint", KEYS);
      set(part(viewer, "div", "details"), { hidden: "", "aria-live": "polite" });
      part(viewer, "div", "tip").hidden = true;
    }

    buildTools(tools) {
      this.backButton = addButton(tools, "Back", "The view before (Backspace)", () => this.back());
      addButton(tools, "Reset", "The whole trace (0)", () => this.show(0, this.length));
      addButton(tools, "\u2212", "Zoom out (S)", () => this.zoom(2));
      addButton(tools, "+", "Zoom in (W)", () => this.zoom(1 / 2));
      addButton(tools, "\u2190", "Move left (A)", () => this.pan(-1 / 2));
      addButton(tools, "\u2192", "Move right (D)", () => this.pan(1 / 2));
      this.input = add(tools, "input", { type: "search", placeholder: "Name, class or regex", "aria-label": "Search" });
      addButton(tools, "\u2039", "Previous match (Shift+Enter)", () => this.step(-1, true));
      addButton(tools, "\u203a", "Next match (Enter)", () => this.step(1, true));
      this.found = add(tools, "span", { class: "found", role: "status" });
    }

    buildLegend(legend) {
      for (const entry of this.entries) {
        const query = `class:${entry.name}`, label = entry.name + entry.meaning;
        entry.button = addButton(legend, "", label, () => this.search(this.input.value === query ? "" : query));
        add(entry.button, "span", { class: "swatch", style: `background:${entry.colour}` });
        add(entry.button, "span", {}, label);
        add(entry.button, "span", { class: "time" });
      }
      const rest = this.classes.length - this.entries.length;
      const more = rest ? `${counted(rest, "more class", "more classes")}. ` : "";
      add(legend, "div", { class: "facts" }, more + (this.lanes.length > 1 ? "Times are added over the lanes." : ""));
    }

    listen() {
      const { plot, svg } = this;
      plot.onpointerdown = (event) => this.press(event);
      plot.onpointermove = (event) => (this.fingers.has(event.pointerId) ? this.dragTo(event) : this.hover(event));
      plot.onpointerup = plot.onpointercancel = (event) => this.release(event);
      // Or Shift would select text, and the middle button scroll.
      plot.onmousedown = (event) => (event.preventDefault(), plot.focus({ preventScroll: true, focusVisible: false }));
      plot.onpointerleave = () => this.hover();
      plot.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
      this.input.oninput = () => this.search(this.input.value);
      (this.alone ? document : svg).addEventListener("keydown", (event) => this.key(event));
      // Changing a size within the observer's own call would be an error.
      const observer = new ResizeObserver(() => requestAnimationFrame(() => this.fit() && this.draw()));
      for (const element of [svg, this.viewer]) observer.observe(element);
      addEventListener("resize", () => this.fit() && this.draw());
      addEventListener("scroll", () => this.stick());
    }

    // Keeps the controls and the details on the screen. CSS cannot, inside a picture.
    stick() {
      const { top, bottom } = this.viewer.getBoundingClientRect(), most = this.bottom - this.top;
      const covered = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
      this.tools.style.top = `${clamp(covered - top - this.note.offsetTop - this.note.offsetHeight, 0, most)}px`;
      this.details.style.bottom = `${clamp(bottom - 10 - innerHeight, 0, Math.max(bottom - top - 250, 0))}px`;
    }

    // A picture that is a page of its own keeps its view in the address: #from=FROM&to=TO&search=TEXT
    restore() {
      const saved = new URLSearchParams(this.alone ? location.hash.slice(1) : "");
      this.fit();
      this.search(saved.get("search") || "");
      if (+saved.get("to") > +saved.get("from")) this.show(+saved.get("from"), +saved.get("to"));
    }

    save() {
      const state = new URLSearchParams({ from: Math.floor(this.from), to: Math.ceil(this.to), search: this.input.value });
      const hash = this.zoomed || this.searching ? `#${state}` : "";
      clearTimeout(this.saving);
      if (this.alone) this.saving = setTimeout(() => history.replaceState(null, "", location.href.split("#")[0] + hash), 200);
    }

    // Makes a unit of the picture one pixel of the screen. True if the plot's width changed.
    fit() {
      const { svg, still } = this, whole = Math.max(svg.getBoundingClientRect().width || still.whole, 280);
      const before = this.across, height = this.bottom - this.top + RULER + AXIS;
      this.across = whole - 32;
      this.left = Math.min(still.left - 16, Math.round(whole / 3.5));
      this.width = this.across - this.left - BUSY;
      set(this.plot, { width: this.across, height, viewBox: `0 ${this.top - RULER} ${this.across} ${height}` });
      this.viewer.style.width = `${this.across}px`;
      const tall = this.viewer.offsetHeight || height;
      set(svg, { viewBox: `0 0 ${whole} ${tall}`, height: this.alone ? tall : (tall * still.whole) / whole });
      this.stick();
      return this.across !== before;
    }

    get span() { return this.to - this.from; }
    get zoomed() { return this.span < this.length; }
    get searching() { return this.input.value !== ""; }
    x(time) { return this.left + clamp((time - this.from) / this.span, 0, 1) * this.width; }
    time(x) { return this.from + ((x - this.left) / this.width) * this.span; }
    y({ lane, row }) { return lane.firstRow + row * lane.pitch; }

    // Steps of one `gesture` that follow each other closely are one step for Back.
    show(from, to, gesture) {
      const span = clamp(to - from, Math.min(10, this.length), this.length);
      from = clamp((from + to - span) / 2, 0, this.length - span);
      if (from === this.from && from + span === this.to) return;
      if (!gesture || gesture !== this.gesture || (gesture !== this.drag && Date.now() - this.moved > 500))
        this.past.push([this.from, this.to]);
      Object.assign(this, { from, to: from + span, gesture, moved: Date.now() });
      this.draw();
    }

    back() {
      [this.from, this.to] = this.past.pop() || [this.from, this.to];
      this.gesture = undefined;
      this.draw();
    }

    zoom(factor, gesture, x = this.left + this.width / 2) {
      const at = this.time(x);
      if (factor > 1 || this.span > 10.5) this.show(at - (at - this.from) * factor, at + (this.to - at) * factor, gesture);
    }

    pan(share, gesture) { this.show(this.from + share * this.span, this.to + share * this.span, gesture); }

    frame({ start, end, length }, margin = 0.02) {
      const room = length ? length * margin : this.span / 8;
      this.show(start - room, end + room);
    }

    key(event) {
      const { key, target } = event, modified = event.ctrlKey || event.metaKey || event.altKey;
      const find = () => (this.input.focus(), this.input.select());
      const closer = () => this.zoom(2 / 3, "keys", this.pointer), further = () => this.zoom(3 / 2, "keys", this.pointer);
      const left = () => this.pan(-1 / 8, "keys"), right = () => this.pan(1 / 8, "keys");
      const escape = () => (this.chosen ? this.choose() : this.searching ? this.search("") : this.show(0, this.length));
      const actions = modified ? { f: !event.altKey && find }
        : target === this.input ? { enter: () => this.step(event.shiftKey ? -1 : 1, true), escape }
        : { w: closer, "+": closer, "=": closer, s: further, "-": further, a: left, d: right, escape, "/": find,
            arrowleft: this.zoomed && left, arrowright: this.zoomed && right, backspace: () => this.back(),
            0: () => this.show(0, this.length), f: () => this.chosen && this.frame(this.chosen),
            ",": () => this.step(-1), ".": () => this.step(1) };
      if (!actions[key.toLowerCase()]) return;
      event.preventDefault();
      event.stopPropagation();
      actions[key.toLowerCase()]();
    }

    // The plain wheel is left to the page. A touchpad's pinch arrives as the wheel with Ctrl.
    wheel(event) {
      const scale = event.deltaMode ? 30 : 1, down = event.deltaY * scale;
      const across = event.shiftKey ? event.deltaX * scale || down : event.deltaX * scale;
      if (event.ctrlKey || event.metaKey) this.zoom(2 ** (clamp(down, -40, 40) / 60), "wheel", this.place(event).x);
      else if (this.zoomed && (event.shiftKey || Math.abs(across) > Math.abs(down))) this.pan(across / this.width, "wheel");
      else return;
      event.preventDefault();
    }

    place(event) {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.plot.getScreenCTM().inverse());
      const inside = clamp(x, this.left, this.left + this.width);
      return { x: inside, y, lane: inside === x && this.lanes.find(({ top, height }) => y >= top && y < top + height) };
    }

    // The bar under the pointer, or else the longest event within two pixels. A match comes first.
    eventAt({ x, y, lane }) {
      const row = Math.max(Math.floor((y - lane.firstRow) / lane.pitch), 0), pixel = this.span / this.width, at = this.time(x);
      const near = (lane.shown || []).filter((it) => it.row === row && it.start <= at + 2 * pixel && it.end >= at - 2 * pixel);
      const rank = (it) => 2 * it.name.matches + (it.start <= at && at <= it.end && it.length >= THIN * pixel);
      return near.sort((a, b) => rank(b) - rank(a) || b.length - a.length)[0];
    }

    press(event) {
      if (event.button > 1) return;
      const place = this.place(event);
      this.plot.setPointerCapture(event.pointerId);
      this.fingers.set(event.pointerId, place.x);
      const pans = event.shiftKey || event.button === 1 || event.pointerType === "touch" || !place.lane;
      this.drag = { ...place, pans, scrolls: place.y < this.top - RULER + 14, moved: this.fingers.size > 1 };
      if (this.drag.scrolls) this.dragTo(event);
    }

    dragTo(event) {
      const { drag, fingers, left, width } = this, place = this.place(event), before = [...fingers.values()];
      if (!(drag.moved ||= drag.scrolls || Math.abs(place.x - drag.x) > 3)) return;
      const after = [...fingers.set(event.pointerId, place.x).values()];
      if (drag.pans) {
        const middle = (xs) => sum(xs, (x) => x) / xs.length, spread = (xs) => Math.max(Math.abs(xs[0] - xs.at(-1)), 10);
        const span = (this.span * spread(before)) / spread(after);
        const from = drag.scrolls ? ((place.x - left) / width) * this.length - span / 2
          : this.time(middle(before)) - ((middle(after) - left) / width) * span;
        return this.show(from, from + span, drag);
      }
      const x = Math.min(place.x, drag.x), across = Math.abs(place.x - drag.x);
      this.mark();
      add(this.marks, "path", { d: rectangle(x, this.top, across, this.bottom - this.top), fill: "var(--link)", opacity: 0.25 });
      this.tell(this.tip, duration((across / width) * this.span), [], place);
    }

    release(event) {
      if (!this.fingers.delete(event.pointerId) || event.type === "pointercancel") return this.hover();
      const { drag } = this, times = [drag.x, this.place(event).x].map((x) => this.time(x));
      const hit = !drag.moved && drag.lane && this.eventAt(drag);
      this.hover();
      if (drag.moved && !drag.pans) this.show(Math.min(...times), Math.max(...times));
      else if (hit && hit === this.chosen) this.frame(hit);
      else if (!drag.moved) this.choose(hit);
    }

    hover(event) {
      const place = event ? this.place(event) : {}, hit = place.lane && this.eventAt(place);
      const merged = place.lane && this.classes[event.target.dataset.class];
      this.pointer = place.x;
      this.tip.hidden = true;
      this.mark(hit);
      if (hit) this.tell(this.tip, shortened(hit.name.name, 300), this.facts(hit), place);
      else if (merged) this.tell(this.tip, merged.name + merged.meaning, [`merged events on ${place.lane.name}`], place);
    }

    facts({ name, start, length, self, lane }) {
      const own = self < length && lane.listed === lane.count ? ` (self ${duration(self, 4)})` : "";
      return [`${duration(length, 4)}${own}, from ${duration(this.offset + start, 9)} on ${lane.name}`,
        `class ${name.class.name}${name.class.meaning}; in all, ${counted(name.count, "event", "events")} ` +
        `of this name: ${duration(name.ns)}`];
    }

    tell(box, title, facts, place) {
      box.hidden = false;
      box.replaceChildren();
      add(box, "div", { class: "name" }, title);
      for (const fact of facts) add(box, "div", { class: "facts" }, fact);
      if (!place) return;
      const plot = this.plot.getBoundingClientRect(), y = place.y - this.top + RULER;
      const above = plot.top + y + 18 + box.offsetHeight > Math.min(innerHeight, this.viewer.getBoundingClientRect().bottom);
      box.style.left = `${clamp(place.x + 28, 0, this.across + 30 - box.offsetWidth)}px`;
      box.style.top = `${plot.top - this.viewer.getBoundingClientRect().top + y + (above ? -12 - box.offsetHeight : 18)}px`;
    }

    // Outlines the chosen event, and the one under the pointer.
    mark(hovered) {
      this.marks.replaceChildren();
      for (const event of [this.chosen, hovered].filter((it) => it && it.start <= this.to && it.end >= this.from)) {
        const x = this.x(event.start), d = rectangle(x - 1, this.y(event) - 1, this.x(event.end) - x + 2, event.lane.bar + 2);
        add(this.marks, "path", { d, fill: "none", stroke: "var(--ink)", "stroke-width": event === this.chosen ? 2 : 1 });
      }
    }

    choose(event) {
      const { details } = this;
      this.chosen = event;
      details.hidden = true;
      this.mark();
      if (!event) return;
      this.tell(details, event.name.name, this.facts(event));
      addButton(details, "Copy name", "", () => copy(details.firstChild));
      addButton(details, "Zoom to it", "F", () => this.frame(event));
      addButton(details, "Find all", "Search for this name", () => this.search(`"${event.name.name}"`));
      addButton(details, "Close", "Escape", () => (this.choose(), this.plot.focus({ preventScroll: true })));
      this.fit();
    }

    // Chooses an event, and moves and zooms only as far as it takes to see it.
    visit(event) {
      this.choose(event);
      if (event.length < (THIN * this.span) / this.width) this.frame(event, 4);
      else if (event.end < this.from || event.start > this.to) this.pan((event.start - this.from) / this.span - 1 / 4);
      const { top } = this.marks.getBoundingClientRect();
      if (top < 70 || top > innerHeight - 150) scrollBy(0, top - innerHeight / 3);
    }

    // To the next match, or to the next event in the chosen one's row.
    step(direction, toMatch) {
      const { chosen } = this, lanes = chosen && !toMatch ? [chosen.lane] : this.lanes;
      const wanted = (it) => (toMatch ? it.name.matches : !chosen || it.row === chosen.row);
      const events = lanes.flatMap((lane) => lane.events.filter(wanted)).sort((a, b) => a.start - b.start);
      const at = events.indexOf(chosen), first = Math.max(events.findIndex((it) => it.end >= this.from), 0);
      if (events.length) this.visit(events.at((at < 0 ? first - (direction < 0) : at + direction) % events.length));
    }

    search(query) {
      const matches = matcher((this.input.value = query), this.names);
      for (const name of this.names) name.matches = this.searching && matches(name);
      for (const { name, button } of this.entries) set(button, { "aria-pressed": query === `class:${name}` });
      this.draw();
    }

    // The time in view that the wanted events cover: their union within each lane, added over the lanes.
    covered(lanes, keyOf) {
      const times = new Map();
      for (const lane of lanes) {
        const reaches = new Map();
        for (const event of lane.shown) {
          const key = keyOf(event), start = Math.max(event.start, reaches.get(key) ?? this.from), end = Math.min(event.end, this.to);
          if (end > start) reaches.set(key, end), times.set(key, (times.get(key) || 0) + end - start);
        }
      }
      return times;
    }

    // A lane's or a class's time in view, and the sign that says how well it is known.
    measure(whole, listedNs = 0) {
      if (!this.zoomed) return ["", whole.ns];
      if (whole.listed === whole.count) return ["", listedNs];
      if (!whole.slices || this.span < 2 * this.slice) return ["\u2265", listedNs];
      const part = (share, i) => {
        const start = i * this.slice, end = Math.min(start + this.slice, this.length);
        return (share / 1e4) * this.slice * clamp((Math.min(end, this.to) - Math.max(start, this.from)) / (end - start), 0, 1);
      };
      return ["\u2248", sum(whole.slices.map(part), (ns) => ns)];
    }

    verdict(matches) {
      const names = this.names.filter((name) => name.matches), listedNs = this.covered(this.lanes, (it) => it.name.matches).get(true);
      const whole = this.entries.find(({ name }) => this.input.value === `class:${name}`);
      const allNamed = sum(this.names, (name) => name.count) === sum(this.lanes, (lane) => lane.count);
      const say = (few, count, sign, ns) => `${few ? "\u2265" : ""}${counted(count, "match", "matches")}, ${sign}${duration(ns || 0)}`;
      if (whole) return say(this.zoomed && whole.listed !== whole.count, this.zoomed ? matches : whole.count, ...this.measure(whole, listedNs));
      if (allNamed && names.every((name) => name.listed === name.count)) return say(false, matches, "", listedNs);
      if (this.zoomed) return say(true, matches, "\u2265", listedNs);
      // Names' times add up only where no span can lie within another.
      const adds = names.length === 1 || this.lanes.every((lane) => lane.rows === 1);
      const ns = adds ? sum(names, (name) => name.ns) : names.reduce((most, name) => Math.max(most, name.ns), listedNs || 0);
      return say(!allNamed, sum(names, (name) => name.count), adds && allNamed ? "" : "\u2265", ns);
    }

    draw() {
      const { from, to } = this;
      for (const layer of [...this.plot.children].slice(1)) layer.replaceChildren();
      for (const lane of this.lanes)
        lane.shown = lane.events.filter((it) => (it.length ? it.start < to && it.end > from : it.start >= from && it.start <= to));
      this.tip.hidden = true;
      this.backButton.disabled = !this.past.length;
      this.drawMerged();
      this.drawLanes();
      this.drawEvents();
      this.drawAxis();
      this.drawFigures();
      this.mark();
      this.save();
      if (this.fit()) this.draw(); // a scroll bar has come or gone
    }

    // The still picture's columns, stretched. Hatching tells them, and the live ones, from single events.
    drawMerged() {
      const { left, top, width, still } = this, height = this.bottom - top, scale = still.width / this.length;
      const across = Math.max(this.span * scale, 0.02), x = still.left + ((this.from + this.to) * scale - across) / 2;
      set(this.backdrop, { x: left, y: top, width, height, viewBox: `${x} ${top} ${across} ${height}` });
      set(this.backdrop, { display: this.zoomed && this.complete ? "none" : "inline", opacity: this.zoomed ? 0.8 : 1 });
      const bright = new Set(this.names.filter((name) => name.matches && name.listed !== name.count).map((name) => name.rank));
      for (const path of this.backdrop.querySelectorAll("path"))
        set(path, { opacity: this.searching && !bright.has(+path.dataset.class) ? 0.15 : 1 });
      let d = "";
      for (let at = left - height; this.zoomed && at < left + width; at += 6) d += `M${at} ${this.bottom}l${height} ${-height}`;
      add(this.hatch, "path", { d, stroke: "var(--paper)", "stroke-width": 1.2 });
      const edge = (ns) => `${(ns / 1e9).toFixed(9).replace(/\.?0+$/, "")}s`;
      const range = ["--from", edge(Math.floor(this.offset + this.from)), "--to", edge(Math.ceil(this.offset + this.to))];
      this.redraw.hidden = this.complete || !this.zoomed;
      this.redraw.querySelector("code").textContent = ["svgtrace", ...range, "-o", "detail.svg", ...this.arguments].map(quoted).join(" ");
    }

    drawLanes() {
      const busy = this.covered(this.lanes, (it) => it.lane), right = { "text-anchor": "end", "font-size": 11, x: this.across };
      let named = this.top - 7;
      ruler.font = `12px ${this.svg.getAttribute("font-family")}`;
      add(this.margins, "text", { ...right, y: named + 2, fill: "var(--soft)" }, "busy");
      for (const lane of this.lanes) {
        const y = lane.top + Math.min(lane.height / 2, 16), [sign, ns] = this.measure(lane, busy.get(lane));
        if (lane.height > 6) add(this.bands, "path", { d: rectangle(this.left, lane.top + 1, this.width, lane.height - 2) });
        if (y - named < 13) continue;
        named = y;
        const percent = (100 * ns) / this.span, name = fitted(lane.name, this.left - 8, true);
        const share = percent > 100 - 1e-9 ? "100" : percent && percent < 0.05 && !sign ? "<0.1" : Math.min(percent, 99.9).toFixed(1);
        add(add(this.margins, "text", { x: this.left - 8, y: y + 4, "text-anchor": "end" }, name), "title", {}, lane.name);
        add(this.margins, "text", { ...right, class: "busy", y: y + 4, fill: "var(--soft)" }, `${sign}${share}%`);
      }
    }

    drawEvents() {
      const paths = [new Map(), new Map(), new Map()], [columns, faint, bars] = paths, pixel = this.span / this.width;
      const put = (into, kind, ...box) => into.set(kind, (into.get(kind) || "") + rectangle(...box));
      ruler.font = `11px ${this.svg.getAttribute("font-family")}`;
      for (const lane of this.lanes) {
        const cells = new Map(), ticks = [];
        for (const event of lane.shown) {
          const { name, row } = event, x = this.x(event.start), end = this.x(event.end), y = this.y(event);
          const dimmed = this.searching && !name.matches;
          if (event.length >= (this.zoomed ? THIN : 1) * pixel) {
            put(dimmed ? faint : bars, name.class, x, y, Math.max(end - x - (end - x > THIN ? 0.6 : 0), 1), lane.bar);
            if (end - x >= 26 && lane.bar > 10 && !dimmed) this.drawLabel(name, x, y + lane.bar / 2, end - x - 6);
          } else if (name.matches || (this.zoomed && !this.complete)) {
            if (ticks[row] !== (ticks[row] = `${Math.floor(x)} ${dimmed}`)) put(dimmed ? faint : bars, name.class, x, y, 1.5, lane.bar);
          } else if (this.zoomed) {
            for (let at = Math.floor(x); at <= end; at++) {
              const cell = cells.get(y * 1e5 + at) || cells.set(y * 1e5 + at, new Map()).get(y * 1e5 + at);
              cell.set(name.class, (cell.get(name.class) || 1e-9) + Math.min(end, at + 1) - Math.max(x, at));
            }
          }
        }
        // As in the still picture, a class's height in a column is its share, and a lone event is drawn taller.
        for (const [key, cell] of cells) {
          const filled = sum([...cell], ([, share]) => share), scale = (lane.bar * clamp(filled, 0.5, 1)) / filled;
          let y = Math.floor(key / 1e5) + lane.bar;
          for (const [kind, share] of cell) put(columns, kind, key % 1e5, (y -= share * scale).toFixed(1), 1, (share * scale).toFixed(1));
        }
      }
      for (const each of paths) {
        const look = !this.searching ? {} : each === bars ? { stroke: "var(--ink)", "stroke-width": 0.5 } : { opacity: 0.2 };
        for (const [kind, d] of each) add(each === columns ? this.columns : this.live, "path", { d, fill: kind.colour, ...look });
      }
    }

    drawLabel(name, x, y, room) {
      const label = name.label || name.name, bare = label.replace(/^.*::/, "");
      const text = [label, bare].find((it) => it && it.length < room / 2 && ruler.measureText(it).width <= room) || fitted(label, room);
      if (text) add(this.labels, "text", { x: x + 3, y: y + 3.8, fill: name.class.ink, "font-size": 11 }, text);
    }

    // Above the ticks, a bar shows where the view lies in the trace. Dragging it moves the view.
    drawAxis() {
      const { axis, left, width, top, bottom } = this, from = this.offset + this.from, to = this.offset + this.to;
      const [unit, size] = unitOf(to / 2), least = Math.max((this.span * 100) / width, 1), decade = 10 ** Math.floor(Math.log10(least));
      const step = decade * [1, 2, 5, 10].find((lead) => lead * decade >= least);
      const places = Math.max(Math.ceil(Math.log10(size / step) - 1e-9), 0), text = { "text-anchor": "middle", "font-size": 11 };
      for (let i = 0, first = Math.ceil(from / step); i < 300 && (first + i) * step <= to; i++) {
        const time = (first + i) * step, x = Math.floor(this.x(time - this.offset)) + 0.5;
        const label = (time / size).toLocaleString("en", { minimumFractionDigits: places, maximumFractionDigits: places });
        add(axis, "path", { d: `M${x} ${top - 2}V${bottom + 5}`, stroke: "var(--soft)", opacity: 0.25 });
        if (x < left + width - 20) add(axis, "text", { ...text, x, y: top - 5, fill: "var(--soft)" }, `${label} ${unit}`);
        add(axis, "text", { ...text, x, y: bottom + 17, fill: "var(--soft)" }, label);
      }
      const range = this.zoomed ? `: ${duration(this.span)} in view` : "", scale = width / this.length;
      add(axis, "text", { "text-anchor": "middle", x: left + width / 2, y: bottom + 34 }, `${this.quantity} (${unit})${range}`);
      add(axis, "path", { d: rectangle(left, top - RULER + 4, width, 6), opacity: 0.12 });
      const thumb = rectangle(left + this.from * scale, top - RULER + 4, Math.max(this.span * scale, 3), 6);
      if (this.zoomed) add(axis, "path", { d: thumb, fill: "var(--link)" });
    }

    drawFigures() {
      const times = this.covered(this.lanes, (it) => it.name.class);
      for (const entry of this.entries) {
        const [sign, ns] = this.measure(entry, times.get(entry));
        entry.button.lastChild.textContent = sign + duration(ns);
      }
      const events = this.lanes.flatMap((lane) => (this.searching ? lane.shown.filter((it) => it.name.matches) : lane.shown));
      this.found.textContent = this.searching ? this.verdict(events.length) + (this.zoomed ? " in view" : "") : HINT;
      this.longest.firstChild.textContent = `Longest ${this.searching ? "matches" : "events"} in view, by self time`;
      this.ranked = [];
      for (const event of events)
        if (!(event.self <= this.ranked[LONGEST - 1]?.self))
          this.ranked = [...this.ranked, event].sort((a, b) => b.self - a.self).slice(0, LONGEST);
      this.rows.forEach((row, i) => {
        const event = this.ranked[i];
        row.replaceChildren();
        if ((row.hidden = !event)) return;
        add(row, "span", { class: "swatch", style: `background:${event.name.class.colour}` });
        add(row, "span", { class: "time" }, duration(event.lane.listed === event.lane.count ? event.self : event.length));
        add(row, "span", { class: "name" }, event.name.label || event.name.name);
        add(row, "span", { class: "facts" }, `${event.lane.name}, from ${duration(this.offset + event.start, 6)}`);
      });
    }
  }

  // Each picture on a page brings a copy of this script, and the first to see one takes it.
  for (const svg of document.querySelectorAll("svg.flopkit-timeline:not([data-live])"))
    new Timeline(set(svg, { "data-live": "" }));
})();
