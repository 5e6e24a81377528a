const VERTEX_BYTES = 24;
const MODES = {region: 0, kind: 0, word: 1, normal: 2, saliency: 3, pick: 4, outline: 5};
const TABLE_WIDTH = 2048;
const SKETCH_POINTS = 60000;

// The table holds three texels for each label from -1 on: its colour and emphasis, its plane, and a word's colour.
const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in int label;
layout(location = 2) in vec4 normalAndWord;
layout(location = 3) in vec3 saliency;
uniform mat4 clip;
uniform vec3 eye;
uniform float size;
uniform int mode;
uniform bool cutaway, outliers;
uniform highp sampler2D table;
out vec3 colour;

vec4 lookUp(int entry, int part) {
  int texel = 3 * (entry + 1) + part;
  return texelFetch(table, ivec2(texel % ${TABLE_WIDTH}, texel / ${TABLE_WIDTH}), 0);
}

void main() {
  vec4 own = lookUp(label, 0);
  vec4 plane = lookUp(label, 1);
  vec3 normal = normalAndWord.xyz / 127.0;
  int word = int(normalAndWord.w);
  colour = own.rgb;
  if (label >= 0) {
    if (mode == ${MODES.word}) colour = lookUp(word + 1, 2).rgb;
    if (mode == ${MODES.normal}) colour = 0.5 + 0.5 * normal;
    // Ball votes leave even a perfect plane as much ball as stick, so only the excess shows.
    vec3 shares = vec3(saliency.xy, max(0.0, saliency.z - saliency.x - saliency.y));
    if (mode == ${MODES.saliency}) colour = mat3(SALIENCY_COLOURS) * shares / max(dot(shares, vec3(1)), 0.01);
    if (mode <= ${MODES.word} && word >= 0) {
      colour *= 0.72 + 0.28 * abs(dot(label > 0 && plane.xyz != vec3(0) ? plane.xyz : normal, normalize(eye - position)));
    }
  }
  if (mode == ${MODES.outline}) colour = mix(own.rgb, vec3(1), 0.7);
  colour = mix(BACKGROUND, colour, own.a);
  if (mode == ${MODES.pick}) colour = vec3((ivec3(max(label, 0)) >> ivec3(0, 8, 16)) & 255) / 255.0;

  // Outlines come a little towards the eye, clear of their region's noise.
  gl_Position = clip * vec4(mode == ${MODES.outline} ? mix(position, eye, 0.008) : position, 1);
  gl_PointSize = size;
  if (label == -1 && !outliers || cutaway && dot(plane.xyz, eye) + plane.w < 0.0) gl_Position = vec4(2, 2, 2, 1);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec3 colour;
out vec4 pixel;
void main() { pixel = vec4(colour, 1); }`;

const BACKGROUND = 0x14171c;
const SALIENCY_COLOURS = {'stick: surface': 0x4f9fe8, 'plate: curve': 0xffc63d, 'ball: scatter': 0xff4fc3};
const rgb = colour => [colour >> 16, colour >> 8 & 255, colour & 255].map(v => v / 255);

// Draws the points and the outlines, and finds the region under a pixel.
class Renderer {
  // `outlines` holds pairs of vertices, laid out as the points are.
  constructor(canvas, points, outlines) {
    const gl = this.gl = canvas.getContext('webgl2', {antialias: false, preserveDrawingBuffer: true});
    if (!gl) throw new Error('This browser has no WebGL 2, which the 3D view needs.');
    const source = VERTEX_SHADER.replace('BACKGROUND', `vec3(${rgb(BACKGROUND)})`)
                       .replace('SALIENCY_COLOURS', Object.values(SALIENCY_COLOURS).flatMap(rgb).join());
    this.program = gl.createProgram();
    for (const [type, text] of [[gl.VERTEX_SHADER, source], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    this.points = this.upload(points);
    this.sketch = this.upload(sampleOf(points, SKETCH_POINTS));
    this.outlines = this.upload(outlines);
    this.slow = false;
  }

  upload(bytes) {
    const gl = this.gl;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, VERTEX_BYTES, 0);
    gl.vertexAttribIPointer(1, 1, gl.INT, VERTEX_BYTES, 12);
    gl.vertexAttribPointer(2, 4, gl.BYTE, false, VERTEX_BYTES, 16);
    gl.vertexAttribPointer(3, 4, gl.UNSIGNED_BYTE, true, VERTEX_BYTES, 20);
    for (let attribute = 0; attribute < 4; ++attribute) gl.enableVertexAttribArray(attribute);
    return {array, count: bytes.length / VERTEX_BYTES};
  }

  // Twelve numbers for each label.
  setTable(entries) {
    const gl = this.gl;
    const rows = Math.ceil(3 * entries.length / TABLE_WIDTH);
    const texels = new Float32Array(4 * TABLE_WIDTH * rows);
    entries.forEach((entry, i) => texels.set(entry, 12 * i));
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, TABLE_WIDTH, rows, 0, gl.RGBA, gl.FLOAT, texels);
  }

  // While the camera moves, a device too slow for the whole cloud draws a sample of it.
  draw(view, settings, moving) {
    const gl = this.gl;
    const start = performance.now();
    const sketching = moving && this.slow;
    this.begin(view, settings, rgb(BACKGROUND), sketching ? 1.5 : 1);
    this.pass(sketching ? this.sketch : this.points, gl.POINTS, settings.colour);
    if (settings.outlines) this.pass(this.outlines, gl.LINES, 'outline');
    if (moving) return;
    this.read(0, 0, 1);  // Waits for the drawing.
    this.slow = performance.now() - start > 50;
  }

  // The region drawn nearest to a pixel, or 0. It spoils that part of the picture until the next draw.
  pick(view, settings, x, y) {
    const gl = this.gl;
    const reach = Math.round(8 * devicePixelRatio);
    const side = 2 * reach + 1;
    const [left, bottom] = [Math.round(x) - reach, gl.canvas.height - Math.round(y) - reach];
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(left, bottom, side, side);
    this.begin(view, settings, [0, 0, 0], 1);
    this.pass(this.points, gl.POINTS, 'pick');
    gl.disable(gl.SCISSOR_TEST);
    let best = {id: 0, distance: Infinity};
    this.read(left, bottom, side).forEach((pixel, i) => {
      const [id, distance] = [pixel & 0xffffff, Math.hypot(i % side - reach, Math.floor(i / side) - reach)];
      if (id > 0 && distance < best.distance) best = {id, distance};
    });
    return best.id;
  }

  begin(view, settings, background, magnify) {
    const gl = this.gl;
    const at = name => gl.getUniformLocation(this.program, name);
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.clearColor(...background, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(at('clip'), true, view.rows.flat());
    gl.uniform3fv(at('eye'), view.eye);
    gl.uniform1f(at('size'), settings.size * magnify * devicePixelRatio);
    gl.uniform1i(at('cutaway'), settings.cutaway);
    gl.uniform1i(at('outliers'), settings.outliers);
  }

  pass({array, count}, primitive, mode) {
    if (count === 0) return;
    this.gl.uniform1i(this.gl.getUniformLocation(this.program, 'mode'), MODES[mode]);
    this.gl.bindVertexArray(array);
    this.gl.drawArrays(primitive, 0, count);
  }

  read(left, bottom, side) {
    const pixels = new Uint8Array(4 * side * side);
    this.gl.readPixels(left, bottom, side, side, this.gl.RGBA, this.gl.UNSIGNED_BYTE, pixels);
    return new Uint32Array(pixels.buffer);
  }
}

// At most `most` vertices, jittered so that an organised cloud shows no stripes.
function sampleOf(bytes, most) {
  const count = bytes.length / VERTEX_BYTES;
  if (count <= most) return bytes;
  const sample = new Uint8Array(most * VERTEX_BYTES);
  for (let i = 0; i < most; ++i) {
    const from = Math.floor((i + i * i * 0.618034 % 1) * count / most) * VERTEX_BYTES;
    sample.set(bytes.subarray(from, from + VERTEX_BYTES), i * VERTEX_BYTES);
  }
  return sample;
}
