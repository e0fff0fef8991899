// Keeps more values alive than there are registers, so that Intel's compiler spills and tries again.
#define EACH(op) op(0) op(1) op(2) op(3) op(4) op(5) op(6) op(7) op(8) op(9) op(10) op(11)
#define LOAD(n) float16 v##n = data[id + n];
#define MIX(n) v##n = v##n * data[round] + v##n.s123456789abcdef0;
#define STORE(n) data[id + n] = v##n;

kernel void crowded(global float16* data, int rounds) {
    const int id = get_global_id(0);
    EACH(LOAD)
    for (int round = 0; round < rounds; ++round) {
        EACH(MIX)
    }
    EACH(STORE)
}
