#version 330 core

// One triangle that covers the viewport. `uv` runs from (0, 0) at the top left to (1, 1) at the bottom right.
out vec2 uv;

void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0);
}
