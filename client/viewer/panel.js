const KIND_COLOURS = {level: 0x58b878, ramp: 0xe8d04f, stairs: 0xf2903d, wall: 0x6f9fdc, ceiling: 0xa685d6, clutter: 0x7d8c3f, other: 0xc9b9a6};

const byId = id => document.getElementById(id);
const whole = number => number.toLocaleString('en');
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? '' : 's'}`;
const fixed = (number, digits) => Number(number).toFixed(digits).replace(/^-(?=[0.]*$)/, '');
const brief = number => String(Number(Number(number).toPrecision(3)));

// Strings become text nodes, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
const swatch = colour => element('i', {className: 'swatch', style: `background: ${css(colour)}`});
const heading = (...children) => element('h2', {}, ...children);
const table = rows => element('table', {}, ...rows.filter(Boolean).map(
    row => element('tr', {}, ...row.map(cell => element('td', {}, cell)))));

// The side panel's text.
class Panel {
  constructor(scene, select) {
    Object.assign(this, {scene, select, result: scene.result, unit: scene.result.parameters.unit});
    this.showSummary();
    this.showNavigation();
    this.showScoreAndTimings();
  }

  link(id) {
    const button = {className: 'link', onclick: () => this.select(id)};
    return element('button', button, swatch(this.scene.colourOf(id)), `${id} ${this.result.regions[id - 1].kind}`);
  }

  length(value) { return `${brief(value)} ${this.unit}`; }

  showSummary() {
    const {points, regions, edges, notes} = this.result;
    const shown = this.scene.points.length / VERTEX_BYTES;
    const sampled = shown < points.total - points.invalid ? [`Showing an even sample of ${whole(shown)} points.`] : [];
    byId('name').textContent = document.title;
    byId('counts').textContent = [
      counted(points.total, 'point'), counted(regions.length, 'region'), counted(edges.length, 'edge'),
      counted(points.outliers, 'outlier'), `${whole(points.invalid)} invalid`
    ].map(part => part.replace(' ', '\u00a0')).join(' · ');
    byId('notes').append(...[...notes, ...sampled].map(note => element('li', {}, note)));
  }

  showNavigation() {
    const {route, staircases} = this.result;
    const section = byId('navigation');
    if (route) {
      byId('route').parentElement.hidden = !route.found;
      const steps = route.regions.flatMap((id, i) => [i ? ' → ' : '', this.link(id)]);
      section.append(heading(route.found ? `Route, ${this.length(route.length)}` : 'No route'),
                     element('p', {}, ...(route.found ? steps : [route.reason])));
    }
    for (const {steps, rise, going} of staircases) {
      section.append(heading('Staircase'),
                     element('p', {}, `${steps} steps, rise ${this.length(rise)}, going ${this.length(going)}`));
    }
    section.hidden = !section.hasChildNodes();
  }

  showScoreAndTimings() {
    const {score, backend, timings_ms: {total = 0, ...stages}} = this.result;
    byId('score').append(heading('Score (lower is better)'),
                         table([['S_NIC', fixed(score.nic, 3)], ['S_AIC', fixed(score.aic, 3)]]));
    const slowestFirst = Object.entries(stages).sort((a, b) => b[1] - a[1]);
    const bar = ms => element('div', {className: 'bar', style: `width: ${100 * ms / slowestFirst[0][1]}%`});
    byId('timings').append(heading(`${fixed(total, 1)} ms on ${backend}`),
                           table(slowestFirst.map(([stage, ms]) => [stage, bar(ms), fixed(ms, 1)])));
  }

  showLegend(mode) {
    const unlabelled = {'no region': this.scene.colourOf(0), outlier: this.scene.colourOf(-1)};
    const entries = {
      region: unlabelled,
      kind: {...KIND_COLOURS, ...unlabelled},
      normal: {'+x': 0xff8080, '+y': 0x80ff80, '+z': 0x8080ff},
      saliency: SALIENCY_COLOURS,
    }[mode] ?? {};
    byId('legend').replaceChildren(
        ...Object.entries(entries).map(([name, colour]) => element('span', {}, swatch(colour), name)));
  }

  showRegion(id) {
    const region = this.result.regions[id - 1];
    byId('selection').hidden = !region;
    if (!region) return;
    const vector = numbers => numbers.map(number => fixed(number, 3)).join(', ');
    const neighbours = this.result.edges.filter(edge => edge.a === id || edge.b === id).map(edge => {
      const shape = edge.shape === 'step' ? `step ${this.length(edge.step_height)}` : `${edge.shape} ${fixed(edge.angle, 0)}°`;
      return [this.link(edge.a === id ? edge.b : edge.a), shape + (edge.crossable ? ', crossable' : '')];
    });
    byId('selection').replaceChildren(
        heading(swatch(this.scene.colourOf(id)), `Region ${id}: ${region.kind}${region.planar ? '' : ', not planar'}`),
        table([
          ['points', whole(region.points)],
          ['normal', vector(region.normal)],
          ['offset', `${fixed(region.offset, 3)} ${this.unit}`],
          ['centroid', vector(region.centroid)],
          ['area', `${this.length(region.area)}²`],
          ['rms', this.length(region.rms)],
          'standable' in region && ['standable', region.standable ? 'yes' : 'no'],
        ]),
        heading(counted(neighbours.length, 'neighbour')), table(neighbours));
  }
}
