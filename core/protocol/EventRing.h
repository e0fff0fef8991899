// The memory that a worker shares with irscope, and through which its events go.
//
// A worker announces each pass before it runs, so that a crash has a name. On a pipe, that would be a system
// call for each of a million steps. What it writes here costs a copy, and outlives it all the same.
#pragma once

#include "core/protocol/Events.h"

namespace irscope::protocol {

/// One process writes at a time, and one reads.
class EventRing {
public:
    /// Makes a new one.
    EventRing();
    /// Takes over the descriptor of one that another process has made.
    explicit EventRing(int descriptor);
    EventRing(const EventRing&) = delete;
    EventRing& operator=(const EventRing&) = delete;
    ~EventRing();

    /// If not, `errno` says why, and nothing else may be called.
    bool isOpen() const { return shared_ != nullptr; }
    int descriptor() const { return descriptor_; }

    /// Returns how many of the bytes there was room for.
    std::size_t write(std::string_view bytes);
    /// Feeds the reader all that has been written since the last call.
    void readInto(FrameReader& reader);

    /// A frame that counts only if the worker dies before it is replaced. One that is too long is left out.
    void setLastWords(std::string_view frame);
    std::string_view lastWords() const;

private:
    struct Shared;

    static Shared* map(int descriptor);

    int descriptor_;
    Shared* shared_;
};

} // namespace irscope::protocol
