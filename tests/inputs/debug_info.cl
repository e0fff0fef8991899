static float twice(float x) {
    return x + x;
}

kernel void scale(global float* p) {
    float value = *p;
    float unused = value * 3.0f;
    *p = twice(value);
}
