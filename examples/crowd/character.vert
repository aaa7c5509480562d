#version 450
// The vertices arrive deformed, skinned and in the world.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 facing;
layout(push_constant) uniform Draw { mat4 camera; vec4 colour, light, up; } draw;

void main() {
    facing = normal;
    gl_Position = draw.camera * vec4(position, 1);
}
