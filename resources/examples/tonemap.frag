// A Vulkan shader that blurs and tone-maps an image, for Mesa's drivers
#version 450

layout(constant_id = 0) const int taps = 5;

layout(set = 0, binding = 0) uniform sampler2D scene;
layout(push_constant) uniform Settings {
    vec2 step;
    float exposure;
} settings;

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

vec3 compress(vec3 light) {
    return light / (light + vec3(1.0));
}

void main() {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < taps; ++tap)
        sum += texture(scene, place + settings.step * float(tap - taps / 2)).rgb;
    vec3 light = sum * settings.exposure / float(taps);
    if (light.g < 0.001)
        discard;
    colour = vec4(pow(compress(light), vec3(1.0 / 2.2)), 1.0);
}
