// A buffer, an image or a variable, with a shadow for each of its bytes.
#pragma once

#include "core/worker/interpreter/Program.h"

#include <cstring>
#include <functional>

namespace irscope::worker::interpreter {

inline constexpr std::uint32_t kNobody = ~0U;

/// The last accesses to a byte, for finding races.
struct Accesses {
    struct Access {
        std::uint32_t workItem = kNobody;
        std::uint32_t time = 0;
        bool isAtomic = false; ///< or volatile
    };

    Access read;
    Access write;
};

/// An image has four channels of 32 bits, which hold floats or integers as the kernel likes.
struct ImageShape {
    static constexpr unsigned kChannels = 4;

    Size3 size{};
    unsigned dimensions = 0; ///< 0 for what is no image
    bool isArray = false;
};

class Object {
public:
    enum class Kind : std::uint8_t { Buffer, Variable, Local, Private, Internal };

    /// Gives the bytes of a buffer from an offset on.
    using Source = std::function<void(std::uint8_t* bytes, std::uint64_t offset, std::uint64_t count)>;

    std::string name;
    Kind kind = Kind::Internal;
    bool isReadOnly = false;
    bool isResult = false;
    bool isWritten = false;
    ImageShape image;
    std::uint64_t limit = 0;            ///< the size up to which it grows when it is accessed past its end
    Source source;                      ///< without one, what it grows by is uninitialised
    std::uint64_t extent = 0;           ///< the end of the last byte that was accessed
    std::optional<Scalar> accessedType; ///< of the first load or store
    std::vector<Accesses> accesses;     ///< of each byte, if races are looked for

    /// Makes it an uninitialised object with a copy for each of `copies` lanes.
    void reset(std::uint64_t size, unsigned copies = 1);
    void assign(const std::vector<std::uint8_t>& bytes);
    void growTo(std::uint64_t size);

    std::uint64_t size() const { return size_; }
    std::string_view bytes() const { return bytesAt(0, size_); }
    bool equals(const Object& other) const;

    /// In these, `at` counts through all copies.
    std::string_view bytesAt(std::uint64_t at, std::uint64_t count) const {
        return {reinterpret_cast<const char*>(bytes_.data()) + at, count};
    }

    Value load(std::uint64_t at, Scalar type) const {
        const Bits mask = type.mask();
        if (marks_.empty())
            return {.bits = word(bytes_, at) & mask};
        return {.bits = word(bytes_, at) & mask,
                .undef = word(undef_, at) & mask,
                .isPoison = (word(marks_, at) & lowBits(8 * type.bytes()) & kEachByte * kPoisonMark) != 0};
    }

    void store(std::uint64_t at, Scalar type, Value value) {
        const Bits mark =
            kWrittenMark | static_cast<Bits>(type.element()) | (value.isPoison ? kPoisonMark : 0);
        const Bits mask = lowBits(8 * type.bytes());
        prepareToWrite();
        setWord(bytes_, at, value.bits, mask);
        setWord(undef_, at, value.undef, mask);
        setWord(marks_, at, kEachByte * mark, mask);
    }

    void copy(std::uint64_t at, const Object& from, std::uint64_t fromAt, std::uint64_t count);
    void forget(std::uint64_t at, std::uint64_t count);

    bool wasWrittenAt(std::uint64_t at) const { return !marks_.empty() && (marks_[at] & kWrittenMark) != 0; }
    /// The type that was stored at the byte, perhaps to another object from which it was then copied.
    std::optional<Scalar> typeAt(std::uint64_t at) const;

private:
    /// A byte's mark has these bits, and in the lowest three the `ElementType` that was stored.
    static constexpr Bits kPoisonMark = 0x80;
    static constexpr Bits kWrittenMark = 0x40;
    static constexpr Bits kUntypedMark = 0x20;
    static constexpr Bits kEachByte = 0x0101010101010101;

    // The arrays are a word longer than the object, so that each access can be one of a whole word.
    static Bits word(const std::vector<std::uint8_t>& bytes, std::uint64_t at) {
        Bits bits = 0;
        std::memcpy(&bits, &bytes[at], sizeof bits);
        return bits;
    }

    static void setWord(std::vector<std::uint8_t>& bytes, std::uint64_t at, Bits bits, Bits mask) {
        bits = (word(bytes, at) & ~mask) | (bits & mask);
        std::memcpy(&bytes[at], &bits, sizeof bits);
    }

    void prepareToWrite() {
        isWritten = true;
        if (marks_.empty()) {
            undef_.resize(bytes_.size());
            marks_.resize(bytes_.size());
        }
    }

    std::uint64_t size_ = 0; ///< of one copy
    std::vector<std::uint8_t> bytes_;
    std::vector<std::uint8_t> undef_; ///< these two are empty while all is initialised and nothing is written
    std::vector<std::uint8_t> marks_;
};

} // namespace irscope::worker::interpreter
