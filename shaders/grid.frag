#version 330 core

// Colours the samples and adds grid lines and the grid's edge, as picture/painter.cpp does for
// recordings. Positions are device pixels from the view's top-left corner: cell coordinates would
// not fit a float.

uniform sampler2D samples;
uniform sampler2D glow;
// The first row has a colour for each value of a sample, and the second for each level of glow.
uniform sampler2D colours;
uniform bool showsTrails;
uniform bool showsAges;

// The view's top-left corner in the framebuffer.
uniform vec2 viewCorner;
// The samples may have been taken for an earlier position or zoom.
uniform float samplesPerPixel;
uniform vec2 firstSample;

// Left, top, right and bottom.
uniform vec4 gridEdges;

// Zero hides the lines.
uniform int lineSpacing;
uniform int boldLineSpacing;
uniform ivec2 linePhase;

uniform vec3 outsideColour;
uniform vec3 edgeColour;
uniform vec3 deadColour;
uniform vec3 lineColour;
uniform vec3 boldLineColour;

out vec4 colour;

bool within(vec2 point, vec4 edges) {
    return all(greaterThanEqual(point, edges.xy)) && all(lessThan(point, edges.zw));
}

vec3 cellColour(vec2 pixel) {
    vec2 position = firstSample + pixel * samplesPerPixel;
    if (!within(position, vec4(0, 0, textureSize(samples, 0)))) {
        return deadColour;
    }
    float value = texelFetch(samples, ivec2(position), 0).r;
    bool glows = value > 0.0 ? showsAges : showsTrails;
    float entry = glows ? texelFetch(glow, ivec2(position), 0).r : value;
    return texelFetch(colours, ivec2(round(255.0 * entry), glows ? 1 : 0), 0).rgb;
}

bool onLine(vec2 pixel, int spacing) {
    return any(equal((ivec2(pixel) + linePhase) % spacing, ivec2(0)));
}

void main() {
    vec2 pixel = vec2(gl_FragCoord.x - viewCorner.x, viewCorner.y - gl_FragCoord.y);
    vec3 result;
    if (!within(pixel, gridEdges)) {
        result = within(pixel, gridEdges + vec4(-1, -1, 1, 1)) ? edgeColour : outsideColour;
    } else if (lineSpacing > 0 && onLine(pixel, lineSpacing)) {
        result = onLine(pixel, boldLineSpacing) ? boldLineColour : lineColour;
    } else {
        result = cellColour(pixel);
    }
    colour = vec4(result, 1.0);
}
