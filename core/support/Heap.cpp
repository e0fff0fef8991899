#include "core/support/Heap.h"

#include <malloc.h>

namespace irscope {

void tuneHeap() {
    constexpr int kArenas = 3;
    constexpr int kLargeBlock = 4 << 20;
    // What one arena has freed is of no use to another, and by default each thread gets its own.
    mallopt(M_ARENA_MAX, kArenas);
    // To give the memory of each text back would cost a page fault for each 4 KB of the next.
    mallopt(M_MMAP_THRESHOLD, kLargeBlock);
    mallopt(M_TRIM_THRESHOLD, 4 * kLargeBlock);
}

} // namespace irscope
