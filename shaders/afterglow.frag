#version 330 core

// Moves each sample's level of afterglow on by one frame, as picture/afterglow.cpp does.

uniform sampler2D samples;
uniform sampler2D previous;
// Where the first sample lies among the previous levels.
uniform ivec2 offset;
// 1 if the generation has moved on, and otherwise 0.
uniform int advance;
// The levels of a cell that has just died, of a newborn one, and of the oldest.
uniform ivec3 levels;

out float glow;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    ivec2 before = texel + offset;
    bool isKnown =
        all(greaterThanEqual(before, ivec2(0))) && all(lessThan(before, textureSize(previous, 0)));
    int level = isKnown ? int(round(255.0 * texelFetch(previous, before, 0).r)) : 0;
    if (texelFetch(samples, texel, 0).r > 0.0) {
        level = clamp(level + advance, levels.y, levels.z);
    } else {
        level = level >= levels.y ? advance * levels.x : max(level - advance, min(level, 1));
    }
    glow = float(level) / 255.0;
}
