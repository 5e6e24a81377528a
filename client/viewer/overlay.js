const css = colour => '#' + colour.toString(16).padStart(6, '0');
const triples = (flat = []) => Array.from({length: flat.length / 3}, (_, i) => flat.slice(3 * i, 3 * i + 3));

// Draws the graph and the route over the cloud, where nothing hides them.
function drawOverlay(canvas, scene, view, settings) {
  const context = canvas.getContext('2d');
  const {result, origin} = scene;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
  context.clearRect(0, 0, width, height);
  context.lineJoin = context.lineCap = 'round';

  // Null behind the eye.
  const project = point => {
    const local = subtract(point, origin);
    const [x, y, , w] = view.rows.map(row => dot(row, local) + row[3]);
    return w > 0 ? [(1 + x / w) * width / 2, (1 - y / w) * height / 2] : null;
  };
  const line = (points, colour, thickness) => {
    context.beginPath();
    points.forEach((point, i) => point && (points[i - 1] ? context.lineTo(...point) : context.moveTo(...point)));
    Object.assign(context, {strokeStyle: colour, lineWidth: thickness}).stroke();
  };
  const disc = (point, radius, colour) => {
    if (!point) return;
    context.beginPath();
    context.arc(...point, radius, 0, 2 * Math.PI);
    Object.assign(context, {fillStyle: colour, strokeStyle: '#000', lineWidth: 1.5}).fill();
    context.stroke();
  };

  const nodes = result.regions.map(region => {
    const plane = planeOf(region, origin);
    const hidden = settings.cutaway && region.id !== settings.selected && dot(plane, view.eye) + plane[3] < 0;
    return hidden ? null : project(region.centroid);
  });
  const linked = new Set();
  for (const edge of result.edges) {
    const chosen = edge.a === settings.selected || edge.b === settings.selected;
    if (!chosen && !settings.graph) continue;
    const colour = edge.crossable ? '#5dff9b' : '#ffffff';
    line([nodes[edge.a - 1], nodes[edge.b - 1]], colour + (chosen ? 'ff' : settings.selected ? '30' : 'a0'), chosen ? 1.6 : 1.1);
    linked.add(edge.a).add(edge.b);
  }
  for (const {id} of result.regions) {
    if (id === settings.selected) disc(nodes[id - 1], 6, '#fff');
    else if (settings.graph || linked.has(id)) disc(nodes[id - 1], 3.5, css(scene.colourOf(id)));
  }

  if (!settings.route || !result.route?.found) return;
  const path = triples(result.route.path).map(project);
  line(path, '#000', 6);
  line(path, '#ffe14d', 3.5);
  for (const crossing of triples(result.route.crossings)) disc(project(crossing), 3, '#fff');
  disc(path[0], 7, '#5dff9b');
  disc(path.at(-1), 7, '#ff5d8f');
}

// About the origin. Zero for a region that is not planar, which is never cut away.
function planeOf(region, origin) {
  return region.planar ? [...region.normal, -dot(region.normal, subtract(region.centroid, origin))] : [0, 0, 0, 0];
}
