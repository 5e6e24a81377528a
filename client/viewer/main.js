function loadScene() {
  const scene = JSON.parse(byId('scene').textContent);
  const text = atob(byId('vertices').textContent);
  byId('vertices').remove();
  const points = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) points[i] = text.charCodeAt(i);
  return {...scene, points, colourOf: label => scene.colours[label + 1]};
}

function outlineVertices({result, origin}) {
  const ends = result.regions.flatMap(({id, outline}) => outline.flatMap(({outer, holes}) => [outer, ...holes]).flatMap(ring => {
    const corners = triples(ring.xyz);
    return corners.flatMap((corner, i) => [{id, corner}, {id, corner: corners[(i + 1) % corners.length]}]);
  }));
  const bytes = new Uint8Array(ends.length * VERTEX_BYTES);
  const [floats, integers] = [new Float32Array(bytes.buffer), new Int32Array(bytes.buffer)];
  ends.forEach(({id, corner}, i) => {
    floats.set(subtract(corner, origin), i * VERTEX_BYTES / 4);
    integers[i * VERTEX_BYTES / 4 + 3] = id;
  });
  return bytes;
}

// Frames the bulk of the cloud, so that a far stray does not shrink it to a dot.
function frame({points, result, origin}) {
  const floats = new Float32Array(sampleOf(points, 20000).buffer);
  const bounds = [0, 1, 2].map(axis => {
    const sorted = floats.filter((_, i) => i % (VERTEX_BYTES / 4) === axis).sort();
    const margin = Math.floor(sorted.length / 100);
    return [sorted[margin] ?? 0, sorted.at(-1 - margin) ?? 0];
  });
  const target = bounds.map(([low, high]) => (low + high) / 2);
  const radius = Math.hypot(...bounds.map(([low, high]) => (high - low) / 2)) || 1;
  // A cloud that lies wholly along +z from its sensor is a camera's: look from there, with -y up.
  const {viewpoint, assumed, up} = result.parameters;
  const ofCamera = assumed.includes('up') && viewpoint.length > 0 && bounds[2][0] + origin[2] > viewpoint[2];
  return new Camera(ofCamera ? {up: [0, -1, 0], target, radius, yaw: -1.75, pitch: 0.2} :
                               {up, target, radius, yaw: -2.2, pitch: 0.7});
}

function labelTable(scene, {colour, selected}) {
  const {regions, edges} = scene.result;
  const neighbours = new Set(edges.filter(({a, b}) => a === selected || b === selected).flatMap(({a, b}) => [a, b]));
  return scene.colours.map((own, i) => {
    const label = i - 1;
    const region = regions[label - 1];
    const emphasis = !selected || label === selected ? 1 : neighbours.has(label) ? 0.6 : 0.25;
    const plane = region && label !== selected ? planeOf(region, scene.origin) : [0, 0, 0, 0];
    const shown = region && colour === 'kind' ? KIND_COLOURS[region.kind] ?? KIND_COLOURS.other : own;
    return [...rgb(shown), emphasis, ...plane, ...rgb(own), 1];
  });
}

function say(text) { Object.assign(byId('message'), {hidden: false, textContent: text}); }

class Viewer {
  constructor(scene) {
    this.scene = scene;
    this.settings = {selected: 0};
    this.panel = new Panel(scene, id => this.select(id));
    this.camera = frame(scene);
    this.canvas = byId('cloud');
    this.renderer = new Renderer(this.canvas, scene.points, outlineVertices(scene));
    if (scene.points.length === 0) say('This cloud has no valid points.');
    byId('cutaway').checked = scene.result.regions.some(region => region.kind === 'ceiling') && this.camera.up[1] !== -1;
    byId('size').value = scene.points.length / VERTEX_BYTES < 20000 ? 4 : 2;
    this.listen();
    this.update();
  }

  listen() {
    const {camera, canvas, scene, settings} = this;
    steer(canvas, camera, {
      moved: () => this.redraw(true),
      clicked: (x, y) => this.select(this.renderer.pick(this.view(), settings, x * devicePixelRatio, y * devicePixelRatio)),
      doubleClicked: () => {
        if (settings.selected) camera.target = subtract(scene.result.regions[settings.selected - 1].centroid, scene.origin);
        this.redraw();
      },
    });
    for (const control of document.querySelectorAll('input, select')) control.oninput = () => this.update();
    byId('colour').onchange = () => this.update();
    byId('reset').onclick = () => {
      camera.reset();
      this.select(0);
    };
    new ResizeObserver(() => this.redraw()).observe(canvas);
    canvas.addEventListener('webglcontextlost', () => say('The browser dropped the 3D view. Reload the page.'));
  }

  select(id) {
    byId('choose').value = id || '';
    this.update();
  }

  update() {
    const {scene, settings} = this;
    for (const toggle of document.querySelectorAll('#toggles input')) settings[toggle.id] = toggle.checked;
    settings.colour = byId('colour').value;
    settings.size = Number(byId('size').value);
    settings.selected = scene.result.regions[Number(byId('choose').value) - 1]?.id ?? 0;
    this.panel.showLegend(settings.colour);
    this.panel.showRegion(settings.selected);
    this.renderer.setTable(labelTable(scene, settings));
    this.redraw();
  }

  view() { return this.camera.view(this.canvas.width, this.canvas.height); }

  // The canvas is marked busy until the whole cloud has been drawn.
  redraw(moving = false) {
    this.canvas.ariaBusy = 'true';
    clearTimeout(this.settling);
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(() => {
      for (const canvas of document.querySelectorAll('canvas')) {
        const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(side => Math.round(side * devicePixelRatio));
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
      }
      this.renderer.draw(this.view(), this.settings, moving);
      drawOverlay(byId('overlay'), this.scene, this.view(), this.settings);
      if (moving) this.settling = setTimeout(() => this.redraw(), 300);
      else this.canvas.ariaBusy = 'false';
    });
  }
}

try {
  window.viewer = new Viewer(loadScene());
} catch (error) {
  say(error.message);
  throw error;
}
