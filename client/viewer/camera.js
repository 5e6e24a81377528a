const add = (a, b) => a.map((v, i) => v + b[i]);
const subtract = (a, b) => a.map((v, i) => v - b[i]);
const times = (a, s) => a.map(v => v * s);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = a => times(a, 1 / Math.hypot(...a));
const clamp = (v, low, high) => Math.min(high, Math.max(low, v));

const FOCAL = 2.6;  // Half the view's shorter side is 1.

// A turntable about `up`.
class Camera {
  constructor({up, target, radius, yaw, pitch}) {
    this.up = up;
    this.east = unit(cross(Math.abs(up[1]) < 0.9 ? [0, 1, 0] : [0, 0, 1], up));
    this.north = cross(up, this.east);
    this.radius = radius;
    this.home = {target, yaw, pitch, distance: radius * FOCAL};
    this.reset();
  }

  reset() { Object.assign(this, this.home); }

  orbit(right, down) {
    this.yaw -= right * 3;
    this.pitch = clamp(this.pitch + down * 3, -1.56, 1.56);
  }

  pan(right, down) {
    const axes = this.axes();
    const move = add(times(axes.right, -right), times(axes.top, down));
    this.target = add(this.target, times(move, 2 * this.distance / FOCAL));
  }

  zoom(factor) { this.distance = clamp(this.distance * factor, this.radius / 1000, this.radius * 100); }

  axes() {
    const level = add(times(this.east, Math.cos(this.yaw)), times(this.north, Math.sin(this.yaw)));
    const back = add(times(level, Math.cos(this.pitch)), times(this.up, Math.sin(this.pitch)));
    const right = unit(cross(this.up, back));
    return {right, top: cross(back, right), back, eye: add(this.target, times(back, this.distance))};
  }

  // The eye, and the rows of the matrix that takes a point to clip space. There is no far plane.
  view(width, height) {
    const {right, top, back, eye} = this.axes();
    const row = (axis, scale, shift = 0) => [...times(axis, scale), shift - scale * dot(axis, eye)];
    const focal = FOCAL * Math.min(width, height);
    const near = this.distance / 100;
    return {eye, rows: [row(right, focal / width), row(top, focal / height), row(back, -1, -2 * near), row(back, -1)]};
  }
}

// Mouse, touch and keyboard. Moves are in shares of the view's shorter side.
function steer(canvas, camera, {moved, clicked, doubleClicked}) {
  const pointers = new Map();
  let travel = 0;
  canvas.oncontextmenu = event => event.preventDefault();
  canvas.onpointerdown = event => {
    canvas.setPointerCapture(event.pointerId);
    travel = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, event);
  };
  canvas.onpointermove = event => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const side = Math.min(canvas.clientWidth, canvas.clientHeight);
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const other = [...pointers.values()].find(pointer => pointer.pointerId !== event.pointerId);
    pointers.set(event.pointerId, event);
    travel += Math.hypot(right, down);
    if (other) {
      const gap = pointer => 1 + Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY);
      camera.zoom(gap(last) / gap(event));
      camera.pan(right / side / 2, down / side / 2);
    } else if (event.buttons > 1 || event.shiftKey) {
      camera.pan(right / side, down / side);
    } else {
      camera.orbit(right / side, down / side);
    }
    moved();
  };
  canvas.onpointercancel = event => pointers.delete(event.pointerId);
  canvas.onpointerup = event => {
    if (pointers.delete(event.pointerId) && travel < 4 && event.button === 0) clicked(event.offsetX, event.offsetY);
  };
  canvas.ondblclick = doubleClicked;
  canvas.onwheel = event => {
    event.preventDefault();
    camera.zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.04 : 0.0015)));
    moved();
  };
  canvas.onkeydown = event => {
    const turn = {ArrowLeft: [-0.03, 0], ArrowRight: [0.03, 0], ArrowUp: [0, -0.03], ArrowDown: [0, 0.03]}[event.key];
    const zoom = {'+': 0.85, '=': 0.85, '-': 1 / 0.85}[event.key];
    if (turn) camera.orbit(...turn);
    if (zoom) camera.zoom(zoom);
    if (turn || zoom) moved();
  };
}
