// OpenCL C for Intel: two image kernels, with helpers and a loop

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

static float tent(int offset, int radius) {
    return (float)(radius + 1 - abs(offset));
}

static float4 pixel(read_only image2d_t image, int x, int y) {
    const int last = get_image_width(image) - 1;
    return read_imagef(image, nearest, (int2)(clamp(x, 0, last), y));
}

static float luma(float4 color) {
    return dot(color.xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
}

// Blurs each row with a triangular window.
kernel void blur(read_only image2d_t source, write_only image2d_t target, int radius) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    float4 sum = 0.0f;
    float weights = 0.0f;
    for (int offset = -radius; offset <= radius; ++offset) {
        const float weight = tent(offset, radius);
        sum += weight * pixel(source, x + offset, y);
        weights += weight;
    }
    write_imagef(target, (int2)(x, y), sum / weights);
}

// Writes how much brighter each pixel's right neighbour is than its left one.
kernel void edges(read_only image2d_t source, global float* slopes) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    slopes[y * get_image_width(source) + x] = luma(pixel(source, x + 1, y)) - luma(pixel(source, x - 1, y));
}
