#version 330 core

// Colours the samples and adds grid lines and the grid's edge. Positions are device pixels from the
// top-left corner: cell coordinates would not fit a float.

uniform sampler2D samples;
// Whether the samples are states, which look up their colours, or densities.
uniform bool holdsStates;
uniform sampler2D stateColours;
uniform sampler2D trails;
uniform float trailStrength;

uniform float viewHeight;
// The samples may have been taken for an earlier position or zoom.
uniform float samplesPerPixel;
uniform vec2 firstSample;
// Left, top, right and bottom.
uniform vec4 gridEdges;
uniform bool showsEdge;

// Zero hides the lines.
uniform int lineSpacing;
uniform ivec2 linePhase;

uniform vec3 outsideColour;
uniform vec3 deadColour;
uniform vec3 aliveColour;
uniform vec3 trailColour;
uniform vec3 lineColour;

out vec4 colour;

const int kCellsPerBoldLine = 10;

bool within(vec2 point, vec4 edges) {
    return all(greaterThanEqual(point, edges.xy)) && all(lessThan(point, edges.zw));
}

// The same as `shade` in picture/palette.cpp, so that recordings match the screen.
float brightness(float share) {
    return share > 0.0 ? 0.4 + 0.6 * sqrt(share) : 0.0;
}

vec3 cellColour(vec2 pixel) {
    vec2 position = firstSample + pixel * samplesPerPixel;
    if (!within(position, vec4(0, 0, textureSize(samples, 0)))) {
        return deadColour;
    }
    float share = texelFetch(samples, ivec2(position), 0).r;
    if (holdsStates && share > 0.0) {
        return texelFetch(stateColours, ivec2(round(255.0 * share), 0), 0).rgb;
    }
    float trail = trailStrength * max(texelFetch(trails, ivec2(position), 0).r - share, 0.0);
    return mix(mix(deadColour, trailColour, trail), aliveColour, brightness(share));
}

bool onLine(vec2 pixel, int spacing) {
    return any(equal((ivec2(pixel) + linePhase) % spacing, ivec2(0)));
}

void main() {
    vec2 pixel = vec2(gl_FragCoord.x, viewHeight - gl_FragCoord.y);
    vec3 boldColour = mix(lineColour, aliveColour, 0.12);
    vec3 result;
    if (!within(pixel, gridEdges)) {
        bool onEdge = showsEdge && within(pixel, gridEdges + vec4(-1, -1, 1, 1));
        result = onEdge ? mix(lineColour, aliveColour, 0.45) : outsideColour;
    } else if (lineSpacing > 0 && onLine(pixel, lineSpacing)) {
        result = onLine(pixel, kCellsPerBoldLine * lineSpacing) ? boldColour : lineColour;
    } else {
        result = cellColour(pixel);
    }
    colour = vec4(result, 1.0);
}
