#version 450
layout(location = 0) in vec3 facing;
layout(location = 0) out vec4 pixel;
layout(push_constant) uniform Draw { mat4 camera; vec4 colour, light, up; } draw;

void main() {
    vec3 normal = normalize(facing);
    float sun = max(dot(normal, draw.light.xyz), 0), sky = 0.5 + 0.5 * dot(normal, draw.up.xyz);
    pixel = vec4(sqrt(draw.colour.rgb * (0.03 + 0.75 * sun + 0.22 * sky)), 1);
}
