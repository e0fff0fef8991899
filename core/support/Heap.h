// Tunes the C library's heap for a program whose texts come and go by the megabyte, on many threads.
#pragma once

namespace irscope {

/// To be called first of all.
void tuneHeap();

} // namespace irscope
