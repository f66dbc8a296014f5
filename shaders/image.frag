// Converts samples to colours. Each texture has one texel for each pixel of the viewport.
//
// The renderer prepends the version, FOR_EACH_CHANNEL and these constants: channel_count, shading, is_composite,
// has_colour_map, has_region, has_first_mark, has_second_mark, has_selection, draws_image and has_borders. Software
// drivers pay for every branch on a uniform, taken or not. Colours are premultiplied by alpha; without draws_image they
// are blended over earlier layers.

// Pixel values in the file's units; NaN where there is no valid pixel.
uniform sampler2D channels[channel_count];
// The pixel values that map to black and to the channel's colour.
uniform vec2 contrasts[channel_count];
uniform vec3 channel_colours[channel_count];
// The fraction of each sample that the mask covers.
uniform sampler2D coverage;
// Coverage fractions of the region, if there is one, and of the two highlight masks.
uniform sampler2D region, first_mark, second_mark;
// Object labels, from 1. Read only for the labels view and a selection.
uniform usampler2D labels;
// The objects of `coverage`. Read only with has_borders.
uniform usampler2D pane_labels;
uniform uint selected;

uniform ivec2 samples;
// The image's left, top, right and bottom edge, in samples.
uniform vec4 image_bounds;
uniform vec3 colour_map[5], label_colours[7];
uniform vec3 background, foreground, first_mark_colour, second_mark_colour;
// (fill opacity, additional opacity at the edge).
uniform vec2 overlay_opacity, first_mark_opacity, second_mark_opacity;
uniform int outline_width;

// The values of the renderer's Shading.
const int plain = 0, overlay = 1, outline = 2, mask = 3, coloured_labels = 4, page = 5, cutout = 6;

in vec2 uv;
out vec4 colour;

ivec2 clamp_to_viewport(ivec2 texel) { return clamp(texel, ivec2(0), samples - 1); }

float fetch_coverage(sampler2D fractions, ivec2 texel) { return texelFetch(fractions, clamp_to_viewport(texel), 0).r; }

// The coverage at `texel` minus its neighbours' minimum: 1 on the inner edge of an object.
float compute_edge_strength(sampler2D fractions, ivec2 texel) {
  ivec2 dx = ivec2(outline_width, 0), dy = ivec2(0, outline_width);
  float min_coverage = min(min(fetch_coverage(fractions, texel - dx), fetch_coverage(fractions, texel + dx)),
                       min(fetch_coverage(fractions, texel - dy), fetch_coverage(fractions, texel + dy)));
  return max(fetch_coverage(fractions, texel) - min_coverage, 0.0);
}

vec4 paint_over(vec4 base_colour, vec3 tint, float opacity) {
  return mix(base_colour, vec4(tint, 1.0), min(opacity, 1.0));
}

vec4 apply_tint(vec4 base_colour, sampler2D fractions, ivec2 texel, vec3 tint, vec2 opacity) {
  float strength = opacity.x * fetch_coverage(fractions, texel) + opacity.y * compute_edge_strength(fractions, texel);
  return paint_over(base_colour, tint, strength);
}

bool is_other_object(uint label, ivec2 texel) {
  uint other = texelFetch(pane_labels, clamp_to_viewport(texel), 0).r;
  return other != 0u && other != label;
}

// The coverage where another object lies to the left or above, so that a shared border is as wide as an outer edge.
float get_border(ivec2 texel) {
  if (!has_borders) return 0.0;
  uint label = texelFetch(pane_labels, texel, 0).r;
  bool is_border = is_other_object(label, texel - ivec2(outline_width, 0)) ||
                   is_other_object(label, texel - ivec2(0, outline_width));
  return is_border ? fetch_coverage(coverage, texel) : 0.0;
}

vec4 paint_objects(vec4 base_colour, ivec2 texel, vec3 tint, vec2 opacity) {
  float strength = opacity.x * fetch_coverage(coverage, texel) +
                   opacity.y * max(compute_edge_strength(coverage, texel), get_border(texel));
  return paint_over(base_colour, tint, strength);
}

float get_chequerboard(ivec2 texel) {
  ivec2 square = texel / (8 * outline_width);
  return float((square.x + square.y) & 1);
}

// Mid-gray, so that both dark and bright objects stand out from it.
vec3 get_transparency_colour(ivec2 texel) { return vec3(0.45 + 0.15 * get_chequerboard(texel)); }

// Inside the image a chequerboard marks invalid pixels. Outside, a thin border outlines the image.
vec3 get_background_colour(ivec2 texel) {
  vec2 overshoot = max(image_bounds.xy - vec2(texel), vec2(texel + 1) - image_bounds.zw);
  float outside = max(overshoot.x, overshoot.y);
  if (outside > 0.0) return background + (outside < float(outline_width) + 0.5 ? 0.12 : 0.0);
  return shading == cutout ? get_transparency_colour(texel) : background + 0.06 + 0.05 * get_chequerboard(texel);
}

vec3 apply_colour_map(float level) {
  vec3 result = colour_map[0];
  for (int stop = 1; stop < 5; ++stop) {
    result = mix(result, colour_map[stop], clamp(level * 4.0 - float(stop - 1), 0.0, 1.0));
  }
  return result;
}

vec4 paint_layer(vec4 base_colour, ivec2 texel) {
  if (shading == outline) return paint_objects(base_colour, texel, foreground, vec2(0.0, 1.0));
  if (shading == overlay) return paint_objects(base_colour, texel, foreground, overlay_opacity);
  vec3 tint = label_colours[texelFetch(labels, texel, 0).r % 7u];
  return paint_objects(base_colour, texel, tint, vec2(0.75, 0.25));
}

// Alpha is 0 for an invalid pixel.
vec4 shade_channel(float value, vec2 contrast, vec3 tint) {
  if (isnan(value)) return vec4(0.0);
  return vec4(tint * clamp((value - contrast.x) / (contrast.y - contrast.x), 0.0, 1.0), 1.0);
}

#define ADD_CHANNEL(i) + shade_channel(texelFetch(channels[i], texel, 0).r, contrasts[i], channel_colours[i])

vec4 shade_texel(ivec2 texel) {
  if (!draws_image) return paint_layer(vec4(0.0), texel);
  vec4 channel_sum = vec4(0.0) FOR_EACH_CHANNEL(ADD_CHANNEL);
  vec2 centre = vec2(texel) + 0.5;
  if (shading == page && centre == clamp(centre, image_bounds.xy, image_bounds.zw)) {
    return vec4(vec3(1.0 - fetch_coverage(coverage, texel)), 1.0);
  }
  if (shading == page || channel_sum.a == 0.0) return vec4(get_background_colour(texel), 1.0);
  if (shading == mask) return vec4(vec3(fetch_coverage(coverage, texel) - 0.6 * get_border(texel)), 1.0);

  vec3 image = min(channel_sum.rgb, 1.0);
  if (has_colour_map) image = apply_colour_map(image.r);
  if (shading == plain) return vec4(image, 1.0);
  if (shading == cutout) return vec4(mix(get_transparency_colour(texel), image, fetch_coverage(coverage, texel)), 1.0);
  // Desaturate the image, so that the tint is visible on similar colours. A composite is dimmed instead, since its hues
  // identify the channels.
  if (is_composite) image *= 0.7;
  float saturation = shading == overlay ? max(1.0 - 1.3 * overlay_opacity.x, 0.35) : 0.35;
  if (shading == outline || (shading == overlay && is_composite)) saturation = 1.0;
  image = mix(vec3(dot(image, vec3(0.299, 0.587, 0.114))), image, saturation);
  return paint_layer(vec4(image, 1.0), texel);
}

bool is_selected(ivec2 texel) { return texelFetch(labels, clamp_to_viewport(texel), 0).r == selected; }

// Outlines the selected object in white, with a dark border for contrast on bright images. Dims all other pixels.
vec4 highlight_selection(vec4 base_colour, ivec2 texel) {
  ivec2 dx = ivec2(2 * outline_width, 0), dy = dx.yx;
  bvec4 neighbours = bvec4(is_selected(texel - dx), is_selected(texel + dx),
                           is_selected(texel - dy), is_selected(texel + dy));
  if (is_selected(texel)) return all(neighbours) ? paint_over(base_colour, vec3(0.42, 0.7, 0.96), 0.75) : vec4(1.0);
  return any(neighbours) ? paint_over(base_colour, vec3(0.0), 0.8) : paint_over(base_colour, background, 0.4);
}

void main() {
  ivec2 texel = ivec2(uv * vec2(samples));
  vec4 result = shade_texel(texel);
  if (has_first_mark) result = apply_tint(result, first_mark, texel, first_mark_colour, first_mark_opacity);
  if (has_second_mark) result = apply_tint(result, second_mark, texel, second_mark_colour, second_mark_opacity);
  if (has_selection) result = highlight_selection(result, texel);
  // Pixels outside the region are dimmed, not hidden, so that the user can position its boundary.
  if (has_region) {
    result = paint_over(result, get_background_colour(texel), 0.7 * (1.0 - texelFetch(region, texel, 0).r));
  }
  colour = result;
}
